"""From word ids to vectors."""
