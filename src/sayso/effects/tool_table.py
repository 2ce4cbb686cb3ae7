"""The file tools, and the arguments in which tools name their paths, text and commands.

A host's or a framework's new spelling is added here and nowhere else. Tool hooks import this, so it imports nothing.
"""

# Tools that write on this machine, in lower case, and what each does. Any other tool's paths may be on another one.
FILE_TOOLS = {
    "write": "write",
    "write_file": "write",
    "create": "write",
    "create_file": "write",
    "edit": "write",
    "edit_file": "write",
    "multiedit": "write",
    "notebookedit": "write",
    "replace": "write",
    "replace_string_in_file": "write",
    "insert_edit_into_file": "write",
    "strreplace": "write",
    "str_replace_editor": "write",
    "str_replace_based_edit_tool": "write",
    "delete": "remove",
    "delete_file": "remove",
    "move_file": "move",
    "apply_patch": "patch",
    "applypatch": "patch",
    "patch": "patch",
}

# Within each row, the first argument that a call has counts.
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "filename", "file", "relative_path")
SOURCE_KEYS = ("source", "old_path", "source_path", "src", "src_path", "from_path")
TARGET_KEYS = ("destination", "new_path", "destination_path", "dest", "dest_path", "dst", "target_path", "to_path")
# These hold a path only in a tool that is known to work on files.
OTHER_PATH_KEYS = (
    *("paths", "file_paths", "files", "filepath", "file_name", "absolute_path"),
    *("directory", "directory_path", "dir", "dir_path", "dirname", "folder_path"),
)
LINK_KEYS = ("link_path",)

CONTENT_KEYS = ("content", "contents", "file_text", "text", "body")
OLD_TEXT_KEYS = ("old_string", "oldString", "oldText", "old_str", "old_text")
NEW_TEXT_KEYS = ("new_string", "newString", "newText", "new_str", "new_text", "new_source", "insert_text", "code_edit")
PATCH_KEYS = ("input", "patch", "patchText", "diff", "command")
COMMAND_KEYS = ("command", "cmd")
