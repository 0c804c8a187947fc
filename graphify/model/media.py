"""The kinds of files whose bytes no build reads. The graph knows them by their stored inputs."""

PDF = (".pdf",)
DOCX = (".docx",)
XLSX = (".xlsx",)
RECORDINGS = (
    *(".mp3", ".wav", ".m4a", ".ogg", ".opus", ".flac"),
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"),
)
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")

_ALL = (*PDF, *DOCX, *XLSX, *RECORDINGS, *IMAGES)


def is_media(path: str) -> bool:
    return path[-5:].lower().endswith(_ALL)
