//go:build cgo

package e2e

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var (
	//go:embed testdata/axe.min.js
	axeScript string
	//go:embed testdata/page.js
	pageScript string
)

const patience = 60 * time.Second

// browser is one person's Chromium. Any console error, which includes a violation of the
// Content-Security-Policy, fails the test. It says yes to every dialog.
type browser struct {
	t       *testing.T
	ctx     context.Context
	site    string
	dialogs atomic.Int32
	// expected is part of a console error that the test causes on purpose.
	expected atomic.Value
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("DQ_REQUIRE_RIGS") == "1" {
		t.Fatal("Chromium is not installed")
	}
	t.Skip("Chromium is not installed")
	return ""
}

func newBrowser(t *testing.T, site string) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &browser{t: t, ctx: ctx, site: site}
	b.expected.Store("\x00")
	b.do(chromedp.EmulateViewport(1440, 900))
	must(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript}))
	messages, dialogs, listened := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening), make(chan struct{})
	go func() {
		defer close(listened)
		for message, err := range messages {
			if err == nil && (message.Type == "error" || message.IsException()) && !strings.Contains(message.Text, b.expected.Load().(string)) {
				t.Errorf("console: %s (%s)", message, message.URL)
			}
		}
	}()
	go func() {
		for _, err := range dialogs {
			if err != nil {
				return
			}
			b.dialogs.Add(1)
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-listened
	})
	return b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// script formats JavaScript with its arguments quoted.
func script(format string, args ...any) string {
	for i, arg := range args {
		args[i] = must(json.Marshal(arg))
	}
	return fmt.Sprintf(format, args...)
}

// asGesture makes a script's clicks count as a person's, without which a page may not ask before it is left.
func asGesture(params *runtime.EvaluateParams) { params.UserGesture = new(true) }

// await evaluates JavaScript until it gives something, across page loads.
func await[T comparable](b *browser, expression string) T {
	b.t.Helper()
	var nothing T
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise, asGesture)); err == nil && value != nothing {
			return value
		}
	}
	b.photograph("failure")
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href + document.body.innerText"))
	b.t.Fatalf("waited in vain for %s on %.3000s", expression, text)
	return nothing
}

func (b *browser) visit(url string) {
	b.t.Helper()
	if strings.HasPrefix(url, "/") {
		url = b.site + url
	}
	b.do(chromedp.Navigate(url))
}

// click, fill and choose find a control by its words. " #2" after them takes the second match.
func (b *browser) click(words ...string) {
	b.t.Helper()
	for _, name := range words {
		await[bool](b, script("person.click(%s)", name))
	}
}

func (b *browser) fill(words, text string) {
	b.t.Helper()
	await[bool](b, script("person.focus(%s)", words))
	must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}))
}

func (b *browser) choose(words, option string) {
	b.t.Helper()
	await[bool](b, script("person.choose(%s, %s)", words, option))
}

func (b *browser) attach(path string) {
	b.t.Helper()
	await[bool](b, "person.idle()")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

func (b *browser) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		await[bool](b, script("person.sees(%s)", text))
	}
}

func (b *browser) seesNo(text string) {
	b.t.Helper()
	await[bool](b, script("person.idle() && !person.sees(%s)", text))
}

func (b *browser) textOf(selector string) string {
	b.t.Helper()
	return await[string](b, script("document.querySelector(%s).innerText", selector))
}

func (b *browser) location() string { return await[string](b, "location.href") }

// inspect checks the page with axe-core in both themes, and at the width of a phone.
func (b *browser) inspect(name string) {
	b.t.Helper()
	await[bool](b, "person.idle() && !document.querySelector('.htmx-request')")
	await[bool](b, "window.axe || function () {"+axeScript+"\n}.call(window); true")
	for _, look := range []struct {
		name, theme string
		width       int64
	}{{"phone", "light", 400}, {"dark", "dark", 1440}, {"light", "light", 1440}} {
		b.do(chromedp.EmulateViewport(look.width, 900))
		await[string](b, script("scrollTo(0, 0); document.documentElement.dataset.theme = %s", look.theme))
		for _, fault := range must(chromedp.Run(b.ctx, chromedp.Evaluate[[]string]("person.faults()", chromedp.EvalAwaitPromise))) {
			b.t.Errorf("%s (%s): %s", name, look.name, fault)
		}
		b.photograph(name + "-" + look.name)
	}
}

func (b *browser) photograph(name string) {
	if folder := os.Getenv("DQ_SCREENSHOTS"); folder != "" {
		writeFile(b.t, filepath.Join(folder, name+".png"), string(must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))))
	}
}
