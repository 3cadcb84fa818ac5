"""Finished reports, for the tests of their formats."""

import io

from PIL import Image

from store.rendering.files import render
from store.rendering.report import Citation, Clipping, Copy, Entry, Gaps, Report, Section

GIST = "ज़िला चिकित्सालय में निःशुल्क जाँच शिविर लगा। स्वास्थ्य विभाग ने किताबें भी बाँटीं।"


def clipping(width=200, height=150, **more):
    Image.new("RGB", (width // 5, height // 5), "grey").save(file := io.BytesIO(), "JPEG")
    return Clipping(file.getvalue(), (width // 5, height // 5), width, **more)


def citation(name, paper="सवेरा", **more):
    known = {"date": "2024-03-12", "pages": ("3",), "link": f"https://akhbar.example/a/{name}"}
    return Citation(permanent_id=name, file=f"{name}.jpg", paper=paper, **known | more)


def entry(name, headline, **more):
    usual = {"citation": citation(name), "gist": GIST, "clippings": (clipping(),)}
    return Entry(headline=headline, **usual | more)


def briefing(language="en"):
    """Return a briefing with one of everything."""
    camp = entry(
        "camp",
        "अस्पताल में शिविर",
        citation=citation("camp", pages=("1", "7"), page_share=0.123, area_cm2=210.4),
        headline_marks=((0, 7),),
        tone="negative",
        copies=(Copy(citation("copy", "संध्या", pages=("5",)), "जाँच शिविर लगा"),),
        clippings=(clipping(page="1"), clipping(120, 90, page="7", is_continuation=True)),
    )
    forwarded = citation("road", None, date=None, received="2024-03-13", pages=())
    health = Section(
        name="स्वास्थ्य",
        entries=(camp,),
        mentions=(entry("road", "सड़क चौड़ी होगी", citation=forwarded, note="देखें", clippings=()),),
    )
    return Report(
        title="Morning briefing",
        language=language,
        period=("2024-03-12",),
        top_stories=(camp, entry("rain", "बारिश से फसल खराब")),
        sections=(health, Section(name="शिक्षा")),
        gaps=Gaps(missing_papers=("दोपहर",), unread_pages=4, failed_pages=1, left_out=2, items=3),
    )


def rendered(report, format_name):
    render(report, format_name, out := io.BytesIO())
    return out.getvalue()
