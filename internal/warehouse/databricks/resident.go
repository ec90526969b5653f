package databricks

import "dqstudio/internal/workspace"

// LivesIn reports whether the engine's statements run in a workspace, so that its SQL is valid there.
func (e *Engine) LivesIn(w *workspace.Workspace) bool { return e.workspace == w }
