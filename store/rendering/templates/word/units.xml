{# Word measures text in twentieths of a point, and pictures in 12,700ths. #}
{% macro twips(points) %}{{ (points * 20)|round|int }}{% endmacro %}
{% macro emus(points) %}{{ (points * 12700)|round|int }}{% endmacro %}
