"""Files to and from texts, documents and labelled rows."""
