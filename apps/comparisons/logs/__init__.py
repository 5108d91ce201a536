"""Practice logs in the browser: data sets, released answers, searches and fits."""
