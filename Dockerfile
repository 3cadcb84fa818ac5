FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/akhbar uv sync --locked --no-dev --no-editable --compile-bytecode

FROM python:3.12-slim
RUN useradd --system --uid 10001 --home-dir /data --create-home akhbar \
    && install --directory --owner akhbar --mode 700 /scans
COPY --from=build /opt/akhbar /opt/akhbar
ENV PATH=/opt/akhbar/bin:$PATH AKHBAR_DATA_DIR=/data
USER akhbar
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["akhbar"]
CMD ["serve", "--host", "0.0.0.0"]
