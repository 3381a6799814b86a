"""CSV, TSV and XLSX as people save them."""
