package sparktest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
)

// The protocol versions: Spark's newest, and the first of Databricks's that has parameters.
const (
	hiveProtocol       = 9
	databricksProtocol = 42248
)

// An operation's states.
const (
	stateRunning = 1
	stateError   = 5
)

// Fields that only Databricks has.
const (
	displayMessage   = 1281
	directResults    = 1281
	initialNamespace = 1284
	parameters       = 1288
)

// serveWarehouse makes open-source Spark answer as a SQL warehouse does.
func (w *Workspace) serveWarehouse(response http.ResponseWriter, request *http.Request, user string) {
	data, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	var reply message
	call := parseMessage(data)
	if user != owner {
		w.locked(func() { w.calls[call.method]++ })
	}
	switch call.method {
	case "OpenSession":
		reply, err = w.openSession(call)
	case "ExecuteStatement":
		reply, err = w.execute(call, user)
	case "GetOperationStatus":
		reply, err = w.status(call)
	default:
		reply, err = w.send(call)
	}
	if err != nil {
		http.Error(response, err.Error(), http.StatusBadGateway)
		return
	}
	_, _ = response.Write(reply.bytes())
}

func (w *Workspace) send(call message) (message, error) {
	request, err := http.NewRequest(http.MethodPost, "http://"+w.spark+"/cliservice", bytes.NewReader(call.bytes()))
	if err != nil {
		return message{}, err
	}
	request.SetBasicAuth("tests", "none")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return message{}, errors.Join(err, fmt.Errorf("%s: %s", response.Status, data))
	}
	return parseMessage(data), nil
}

func (w *Workspace) openSession(call message) (message, error) {
	namespace := call.body[initialNamespace].record()
	call.body = record{1: number(hiveProtocol)}
	if schema := namespace[2].text(); schema != "" {
		use := slices.Concat([]byte{typeString, typeString}, number(1).data, text("use:database").data, text(w.database(namespace[1].text(), schema)).data)
		call.body[4] = field{typeMap, use}
	}
	reply, err := w.send(call)
	if err == nil {
		reply.body[2] = number(databricksProtocol)
	}
	return reply, err
}

var writes = regexp.MustCompile(`^\s*(?i:INSERT|MERGE|UPDATE|DELETE)\b`)

// execute waits a few seconds for a statement, and answers with its state.
func (w *Workspace) execute(call message, user string) (reply message, err error) {
	statement, refusal := w.translate(user, call.body[2].text(), call.body[parameters].items())
	if refusal != nil {
		success := record{1: number(0)}.field()
		id := record{1: text("0123456789abcdef"), 2: text("0123456789abcdef")}.field()
		state := record{1: success, 2: number(stateError), displayMessage: text(refusal.Error())}
		return call.reply(record{1: success, 2: record{1: id, 2: number(0), 3: {typeBool, []byte{0}}}.field(), directResults: record{1: state.field()}.field()}), nil
	}
	call.body[2] = text(statement)
	if w.repeatWrites.Load() && writes.MatchString(statement) {
		if _, err := w.run(call, true); err != nil {
			return reply, err
		}
	}
	return w.run(call, false)
}

func (w *Workspace) run(call message, toTheEnd bool) (message, error) {
	reply, err := w.send(call)
	for handle, started := reply.body[2]; err == nil && started; {
		var state message
		state, err = w.status(newCall("GetOperationStatus", record{1: handle}))
		reply.body[directResults] = record{1: state.body.field()}.field()
		if err != nil || !toTheEnd || state.body[2].number() != stateRunning {
			break
		}
	}
	return reply, err
}

func (w *Workspace) status(call message) (message, error) {
	reply, err := w.send(call)
	if message, failed := reply.body[5]; failed {
		reply.body[displayMessage] = message
	}
	return reply, err
}
