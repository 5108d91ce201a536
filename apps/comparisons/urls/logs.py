from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [
    path("research/", TemplateView.as_view(template_name="comparisons/layout.html"), name="home"),
]
