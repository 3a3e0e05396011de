"""What one server keeps for another to read, on PostgreSQL. See `services/scratch.py`."""

from django.db import models


class Scratch(models.Model):
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=120)
    content = models.BinaryField()
    # By the database's clock, since the servers' own may differ.
    written = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_scratch_each")]

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"
