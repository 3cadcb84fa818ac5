"""Briefings in the portal: their settings, the preview that is edited and sent, and what was sent."""

import re

from apiflask import APIBlueprint
from flask import Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from core.problems import Problem
from store.reports import briefing_entries, briefing_jobs, briefings, schedule, sendings, topics
from store.reports.briefings import Plan
from store.reports.top_stories import TOP
from web.context import PER_PAGE, database, page_number, viewer
from web.digest import files, wording
from web.digest.editing import apply_form
from web.searching.search_request import marked_words, requested_shown
from workers.briefing_mail import LINK_PATH
from workers.briefings import send_by_hand

blueprint = APIBlueprint("briefings", __name__, enable_openapi=False)


@blueprint.get("/briefings")
def index() -> str:
    """List the briefings, each with its state and the form that changes it."""
    with database().read() as session:
        rows = [
            (one, briefings.topics_of(session, one), topics.listing(session, one.user))
            for one in briefings.listing(session, viewer())
        ]
        own_topics = topics.listing(session, viewer())
        return render_template(
            "briefings/list.html",
            rows=rows,
            own_topics=own_topics,
            mail_problem=None if database().settings.can_mail else Problem.MAIL_NOT_SET_UP,
            briefing_jobs=briefing_jobs,
            schedule=schedule,
        )


@blueprint.post("/briefings")
@blueprint.post("/briefings/<briefing_id>/settings")
def save(briefing_id: str | None = None) -> ResponseReturnValue:
    """Add a briefing, or change its settings."""
    form = request.form
    typed = form.get("recipients")
    plan = Plan(
        form.get("name", ""),
        form.getlist("topic"),
        form.get("language", ""),
        None if typed is None else re.findall(r"[^\s,;]+", typed),
        form.get("time"),
        form.get("timezone", ""),
        form.getlist("weekday"),
    )
    with database().write() as session:
        briefings.save(session, viewer(), plan, briefing_id)
    flash(gettext("The briefing is saved."))
    return redirect(url_for("briefings.index"), 303)


@blueprint.post("/briefings/<briefing_id>/delete")
def delete(briefing_id: str) -> ResponseReturnValue:
    """Delete a briefing with all that it has sent."""
    with database().write() as session:
        briefings.remove(session, viewer(), briefing_id)
    flash(gettext("The briefing is deleted."))
    return redirect(url_for("briefings.index"), 303)


@blueprint.get("/briefings/<briefing_id>")
def preview(briefing_id: str) -> str:
    """Show what would be sent now."""
    with database().read() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        digest = briefing_entries.gather(session, briefing).digest
        chosen = briefings.topics_of(session, briefing)
        return render_template(
            "briefings/preview.html",
            briefing=briefing,
            digest=digest,
            usual_title=briefing.name,
            download=url_for("briefings.download", briefing_id=briefing.id),
            words=[marked_words(topics.search_of(topic)) for topic in chosen],
            top_prefix=TOP,
            wording=wording.PageWording(digest, is_briefing=True),
            briefing_jobs=briefing_jobs,
        )


@blueprint.post("/briefings/<briefing_id>")
def edit(briefing_id: str) -> ResponseReturnValue:
    """Change what the briefing will send next."""
    with database().write() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        apply_form(session, briefing.user, briefing_entries.edits_key(briefing))
    return redirect(url_for("briefings.preview", briefing_id=briefing.id), 303)


@blueprint.get("/briefings/<briefing_id>/download")
def download(briefing_id: str) -> Response:
    """Send the preview as a file. This uses up nothing."""
    return files.preview(briefing_id, request.args.get("format", "pdf"), requested_shown())


@blueprint.post("/briefings/<briefing_id>/send")
def send(briefing_id: str) -> ResponseReturnValue:
    """Send what the preview showed, unless that number has gone already."""
    number = request.form.get("number", type=int)
    number = send_by_hand(database(), viewer(), briefing_id, number, requested_shown())
    flash(gettext("Briefing no. %(number)s has been sent.", number=number))
    return redirect(url_for("briefings.history", briefing_id=briefing_id), 303)


@blueprint.get("/briefings/<briefing_id>/sent")
def history(briefing_id: str) -> str:
    """List what a briefing has sent."""
    with database().read() as session:
        briefing, page = briefings.get(session, viewer(), briefing_id), page_number()
        return render_template(
            "briefings/history.html",
            briefing=briefing,
            rows=sendings.history(session, briefing, page, PER_PAGE),
            page=page,
            per_page=PER_PAGE,
            sendings=sendings,
            briefing_jobs=briefing_jobs,
        )


@blueprint.get("/briefings/<briefing_id>/sent/<int:number>")
def sent(briefing_id: str, number: int) -> Response:
    """Give a briefing again as it was sent."""
    return files.sent(briefing_id, number, request.args.get("format", "pdf"))


@blueprint.get(LINK_PATH + "<key>")
def linked(key: str) -> Response:
    """Give a recipient the PDF that was too large to attach. The link's secret stands in for a login."""
    with database().read() as session:
        report = sendings.report_of(sendings.linked(session, key))
    return files.send(report, "pdf", "briefing")
