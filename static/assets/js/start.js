// Left alone, htmx starts a moment later, and a quick click would post its form without it.
htmx.initialize();
