"""The features that may only count for a candidate, and those that may only count against it.

Made-up pages differ from real ones in ways that nobody foresees. A ranker that cannot learn to hold
good evidence against a candidate goes wrong far less often there.
"""

_PLACE_AGAINST = "depth phrases_above prose_above prose_over headline_over is_prose prose_in_row"

FOR = {
    "date": """weekday_agrees town_in_phrase town_beside other_calendar_near details_near details_in_row
        is_front number_in_corner address_in_row printed_twice in_first_row has_day""",
    "number": """confidence has_date in_date_row by_date in_first_row is_whole_phrase outermost_in_row
        printed_twice clearance leading_zero""",
    "name": """listed archived site_in_masthead site_on_page credits address_likeness begins_address
        bylines part_in_bylines repeats described in_other_script other_script_size in_page_script
        confidence likeness as_printed has_date in_date_phrase in_date_row by_date has_prefix
        with_prefix has_name_word ends_in_name_word label_in_row description_in_phrase in_first_row
        known_as_printed front_nameplate centred_rival
        at_side_of_folio only_name_in_folio real_words share_of_phrase""",
}
AGAINST = {
    "date": f"""{_PLACE_AGAINST} unconfirmed_doubt other_words words_after announcement_in_phrase
        announcement_near heading_over ends_range in_figures""",
    "number": f"""{_PLACE_AGAINST} is_front details_near_date details_in_phrase is_one_stroke
        is_high_number numbers_in_row numbers_stacked under_date few_lines""",
    "name": f"""{_PLACE_AGAINST} listed_rival like_listed_rival part_of_listed holds_listed rivals_in_row
        sure_difference adds_other_word changes_real_word is_short only_name_word section_words
        ends_in_section_word ends_in_stop_word opens_with_stop_word has_foreign_word looks_misread
        has_more_beside lacks_prefix lacks_word_above ends_in_scrap ends_in_other_script under_date
        rival_in_date_phrase doubtful_non_word beside_front_nameplate inner_nameplate adds_town""",
}


def directions(kind: str) -> dict[str, int]:
    """Return 1 for each feature of a ranker that counts for a candidate, and -1 for each against."""
    return dict.fromkeys(FOR[kind].split(), 1) | dict.fromkeys(AGAINST[kind].split(), -1)
