"""From words at places on pages to blocks: margins, columns, tables and paragraphs."""
