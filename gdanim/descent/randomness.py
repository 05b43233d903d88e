from gdanim.models.sampling import sample_rows as sample_rows  # shim
