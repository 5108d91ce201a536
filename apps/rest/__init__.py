"""The REST API. Each endpoint calls the api of a lower app, as the pages do."""
