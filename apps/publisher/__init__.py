"""The game's publisher: sanctions, event reports, player numbers, suspensions and complaints."""
