from support.lane import lane, postgres_lane

__all__ = ["lane", "postgres_lane"]
