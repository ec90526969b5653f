package studio

// ContractConfig is what data contracts need.
type ContractConfig struct{}

type contractServices struct{}

func (s *Studio) wireContracts(config Config) {}
