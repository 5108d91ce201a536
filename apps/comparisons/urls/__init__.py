from . import actr, logs

app_name = "comparisons"
urlpatterns = [*logs.urlpatterns, *actr.urlpatterns]
