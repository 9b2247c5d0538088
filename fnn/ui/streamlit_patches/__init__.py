"""Mends to Streamlit's server, through its private names. Check this folder at each upgrade."""

from fnn.ui.streamlit_patches import memory, replies, watching


def apply(most_upload_bytes: int) -> None:
    memory.keep_uploads_in_memory(most_upload_bytes)
    memory.keep_downloads_until_fetched()
    memory.forget_widgets_that_are_gone()
    memory.end_sessions_of_closed_tabs()
    replies.keep_replies_to_downloads()
    replies.keep_replies_of_finished_runs()
    replies.send_replies_at_once()
    replies.leave_pages_in_order()
    watching.watch_files_cheaply()
