<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "word/units.xml" import twips %}
{% set built_in = {"Heading1": "heading 1", "Heading2": "heading 2", "Footer": "footer"} %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  {# Word sets Indian scripts by the properties that end in "cs". Windows has Nirmala UI for them all. #}
  <w:docDefaults><w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Nirmala UI"/>
    <w:sz w:val="20"/><w:szCs w:val="18"/><w:lang w:val="en-IN" w:bidi="hi-IN"/>
  </w:rPr></w:rPrDefault></w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  {% for style in used_styles %}
  <w:style w:type="paragraph" w:styleId="{{ style.name }}">
    <w:name w:val="{{ built_in.get(style.name, style.name) }}"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      {% if style.keeps_with_next %}<w:keepNext/>{% endif %}
      <w:keepLines/>
      {% if style.rule %}<w:pBdr><w:bottom w:val="single" w:sz="{{ (8 * style.rule)|int }}" w:space="4" w:color="{{ styles.ACCENT }}"/></w:pBdr>{% endif %}
      {% if style.is_shaded %}<w:shd w:val="clear" w:color="auto" w:fill="{{ styles.SHADE }}"/>{% endif %}
      <w:spacing w:before="{{ twips(style.space_before) }}" w:after="0" w:line="{{ twips(style.line_height) }}" w:lineRule="exact"/>
      <w:ind w:left="{{ twips(style.indent) }}"/>
      {% if style.level > 1 %}<w:outlineLvl w:val="{{ style.level - 2 }}"/>{% endif %}
    </w:pPr>
    {# Nirmala UI is about a tenth larger than the PDF's font of the same size. #}
    <w:rPr>
      {% if style.weight > 400 %}<w:b/><w:bCs/>{% endif %}
      <w:color w:val="{{ style.colour }}"/><w:sz w:val="{{ (2 * style.size)|round|int }}"/><w:szCs w:val="{{ (1.8 * style.size)|round|int }}"/>
    </w:rPr>
  </w:style>
  {% endfor %}
</w:styles>
