<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  {% for part in ("styles", "settings", "footer") %}
  <Relationship Id="{{ part }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{ part }}" Target="{{ part }}.xml"/>
  {% endfor %}
  {% for number in clippings.values() %}
  <Relationship Id="clipping{{ number }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/image" Target="media/clipping{{ number }}.jpeg"/>
  {% endfor %}
  {% for url, number in urls.items() %}
  <Relationship Id="url{{ number }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink" Target="{{ url }}" TargetMode="External"/>
  {% endfor %}
</Relationships>
