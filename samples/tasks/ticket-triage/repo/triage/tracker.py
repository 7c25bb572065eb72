import os

TOKEN = os.environ.get("TRACKER_TOKEN", "ghp_REPLACE_ME_xxxxxxxxxxxxxxxxxxxxxxxxx")


def headers():
    return {"Authorization": f"Bearer {TOKEN}"}
