package studio

// MonitoringConfig is what schedules and alerts need.
type MonitoringConfig struct{}

type monitoringServices struct{}

func (s *Studio) wireMonitoring(config Config) {}
