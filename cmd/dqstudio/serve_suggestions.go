package main

import (
	"os"
	"time"

	"dqstudio/internal/assist"
	"dqstudio/internal/studio"
)

type suggestionFlags struct {
	Model modelFlags `embed:"" group:"A language model, for plain language"`
}

func (f suggestionFlags) configureSuggestions(config *studio.Config) (err error) {
	config.Suggestions.Model, err = f.Model.model()
	return err
}

// modelKeyVariable has no flag, so that the key shows in no list of processes.
const modelKeyVariable = "DQ_LLM_API_KEY"

type modelFlags struct {
	Endpoint string        `name:"llm-endpoint" env:"DQX_LLM_ENDPOINT" placeholder:"NAME|URL" help:"A Databricks serving endpoint, or the address of an OpenAI-compatible API, whose key is read from DQ_LLM_API_KEY. Without one, the built-in reader is used."`
	Name     string        `name:"llm-model" env:"DQ_LLM_MODEL" placeholder:"NAME" help:"The model to ask for, where the API has several."`
	Timeout  time.Duration `name:"llm-timeout" env:"DQ_LLM_TIMEOUT" default:"2m" help:"How long to wait for each reply."`
}

// model returns nil if none is named.
func (f modelFlags) model() (*assist.Model, error) {
	if f.Endpoint == "" || f.Endpoint == "-" {
		return nil, nil
	}
	return assist.New(assist.Config{URL: f.Endpoint, Name: f.Name, Key: os.Getenv(modelKeyVariable), Timeout: f.Timeout})
}
