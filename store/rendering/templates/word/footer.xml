<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "word/units.xml" import twips %}
<w:ftr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:p>
    <w:pPr><w:pStyle w:val="Footer"/><w:tabs><w:tab w:val="right" w:pos="{{ twips(styles.TEXT_WIDTH) }}"/></w:tabs></w:pPr>
    <w:r><w:t xml:space="preserve">{{ composition.caption|truncate(110) }}</w:t><w:tab/></w:r>
    <w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>
    <w:r><w:t xml:space="preserve"> / </w:t></w:r>
    <w:fldSimple w:instr="NUMPAGES"><w:r><w:t>1</w:t></w:r></w:fldSimple>
  </w:p>
</w:ftr>
