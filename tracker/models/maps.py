"""The campaign's library of maps."""

from django.db import models

from tracker.engine.maps.terrain import MAP, Map
from tracker.models.campaigns import Campaign
from tracker.models.records import Record


class SavedMap(Record):
    """A fight takes a copy, so nothing that happens there changes it."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="maps")
    document = models.JSONField()

    class Meta:
        ordering = ["search_name", "pk"]

    def read(self) -> Map:
        return MAP.load(self.document)
