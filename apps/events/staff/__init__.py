"""Who works at an event: roles, invitations, sign-in links and the briefing."""
