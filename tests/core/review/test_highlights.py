from core.options import Length
from core.pipeline import summarize
from core.review.highlights import hit_boxes, sentence_boxes


def test_sentences_and_hits_are_found_on_the_scan(sample):
    article = summarize(sample.articles, Length())[1]
    blocks = [block for block in sample.page.blocks if block.id in article.block_ids[1:]]
    words = [word for block in blocks for line in block.lines for word in line.words]
    places = sentence_boxes(sample.page, article)
    assert (places[0][0].left, places[-1][-1].right) == (words[1].box.left, words[-1].box.right)
    assert hit_boxes(sample.page, "talab") == [word.box for word in words if word.text == "तालाब"]
