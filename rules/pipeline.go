package rules

// KindPipeline is a Lakeflow pipeline's nodespec; its body is the spec and the files that it names.
const KindPipeline Kind = "pipeline"
