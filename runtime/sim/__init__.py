"""The deciding half of a tick. Nothing here touches a bone."""
