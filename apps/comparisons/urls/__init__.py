from . import logs

app_name = "comparisons"
urlpatterns = [*logs.urlpatterns]
