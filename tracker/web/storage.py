from whitenoise.storage import CompressedManifestStaticFilesStorage


class ModuleAwareStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Rewrites `import` lines to the hashed names too, so that scripts can be cached for good."""

    support_js_module_import_aggregation = True
