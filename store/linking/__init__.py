"""Link the parts of stories that run over several pages, and index each story whole."""
