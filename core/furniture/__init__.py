"""What a paper prints around its stories: pointers to other pages, the masthead and the folio."""
