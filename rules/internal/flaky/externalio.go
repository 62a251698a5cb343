package flaky

import (
	_ "embed"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
)

//go:embed externalio.md
var externalIOPage string

var externalIO = &rule.Rule{
	ID:         "flaky/external-io",
	Summary:    "Test reaches a real host, or a file outside a temporary folder",
	Page:       externalIOPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkExternalIO,
}

func checkExternalIO(pass *rule.Pass) {
	var last *model.Value
	for access := range executed(pass.File, model.Network|model.ReadFile|model.WriteFile) {
		if !access.In.IsStep() || access.At == last || isProbe(access) {
			continue
		}
		found := reportHost(pass, access)
		if found == nil {
			found = reportFile(pass, access)
		}
		if found != nil {
			last = access.At
			rule.Weigh(found, access.Sometimes || access.In.Conditional(), rule.Doubt("the access happens only on some paths"))
			rule.Weigh(found, access.Has(model.WriteFile) && access.Site != access.At, rule.Doubt("a helper's path is mostly one that it looks after"))
			rule.Weigh(found, isMeantToFail().MatchString(access.Text), rule.Doubt("the address is named as one that is meant to fail"))
			rule.Weigh(found, isOptIn(access), rule.Doubt("the test first skips itself unless it has what it needs"))
			relateSite(found, access, "the access is here")
		}
	}
}

// isProbe reports whether an access only finds out if the test must skip itself.
func isProbe(access *model.Event) bool {
	for skip := range access.In.Owner().With(model.Skip) {
		if condition := skip.In.Cond; skip.At == access.At || condition != nil && condition.Span.Contains(access.At.Span) {
			return true
		}
	}
	return false
}

// isOptIn reports whether the test first skips itself on some condition, as one does that knows what it needs.
func isOptIn(access *model.Event) bool {
	for range flow.Earlier(access, model.Skip) {
		return true
	}
	return false
}

func reportHost(pass *rule.Pass, access *model.Event) *finding.Finding {
	host := remoteHost(access.Text)
	if !access.Has(model.Network) || host == "" || flow.Under(access, model.FakeNetwork) != flow.Never {
		return nil
	}
	found := pass.Reportf(access.At.Focus(), "`%s` reaches the real host %s, so the test fails when that or the network is down", access.At.Label(), host)
	found.Help = "use " + advice(pass, access, model.Network)
	rule.Weigh(found, host == "example.com" || strings.HasSuffix(host, ".example.com"), rule.Doubt("the host is mostly a placeholder, for a request that something unseen intercepts"))
	rule.Weigh(found, isAnnounced(access, host), rule.Doubt("the test first names the host to other code, which may intercept it"))
	rule.Weigh(found, access.Site.File() != pass.File || holdsLiveTests().MatchString(pass.File.Path()), rule.Doubt("a suite with a helper or a folder for it means to reach the host"))
	rule.Weigh(found, hasHandler(access), rule.Doubt("the test first hands a handler to an object of its suite, which may intercept it"))
	return found
}

var holdsLiveTests = lazy.Regexp(`(?i)(^|[/._-])(integration|e2e|live|acceptance|system|smoke)[/._-]`)

func hasHandler(access *model.Event) bool {
	test := access.In.Owner()
	return slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		object := call.Receiver()
		return call.Parent == nil && object.Is(model.Ref) && !object.Var.In.Within(test) && call.File().API(call).Effects == 0 && flow.Precedes(call, access.At) &&
			slices.ContainsFunc(slices.Collect(call.Parts()), func(part *model.Value) bool { return part.Is(model.Func) })
	})
}

func isAnnounced(access *model.Event, host string) bool {
	return slices.ContainsFunc(access.In.Owner().Calls, func(call *model.Value) bool {
		return call.Arg(0).Is(model.String) && strings.Contains(call.Arg(0).Name, host) && call.File().API(call).Effects == 0 &&
			call.Parent.Is(model.Member) && flow.Precedes(call, access.At)
	})
}

// remoteHost returns the host of a URL or of host:port, unless it is unknown or on the local network.
func remoteHost(address string) string {
	scheme, authority, hasScheme := strings.Cut(address, "://")
	switch {
	case !hasScheme:
		authority = address
	case !strings.Contains(" http https ws wss ftp tcp udp tls ssl mongodb mongodb+srv redis rediss amqp ", " "+strings.ToLower(scheme)+" "):
		return ""
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	host, port, hasPort := strings.Cut(strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:]), ":")
	if !hasScheme && !hasPort || !strings.Contains(host, ".") || strings.Contains(host+port, model.Unknown) {
		return "" // a computed port is that of a server which the test started
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		if !ip.IsGlobalUnicast() || ip.IsPrivate() || hasAnyPrefix(host, "192.0.2.", "198.51.100.", "203.0.113.", "198.18.", "0.") {
			return ""
		}
		return host
	}
	switch host[strings.LastIndexByte(host, '.')+1:] {
	case "localhost", "local", "localdomain", "test", "invalid", "example", "internal", "":
		return ""
	}
	return host
}

var isMeantToFail = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\b|_)((does[-_]?)?no[nt]?[-_/]?(exist|such|writ)[a-z]*|invalid|unwritable|missing)(\b|_)`)
})

func reportFile(pass *rule.Pass, access *model.Event) *finding.Finding {
	path := access.Text
	if path == "" || strings.Contains(path, model.Unknown) || flow.Under(access, model.FakeFiles) != flow.Never || strings.HasPrefix(path, "~/") && movesHome(access) {
		return nil
	}
	var found *finding.Finding
	switch personal := hasAnyPrefix(path, "/home/", "/Users/", "~/", `C:\Users\`, "C:/Users/"); {
	case access.Has(model.WriteFile) && !hasAnyPrefix(path, "/dev/", "/proc/", "php://", "user://") && !strings.EqualFold(path, "NUL"):
		found = pass.Reportf(access.At.Focus(), "`%s` writes to the fixed path %q, which other tests and runs share", access.At.Label(), path)
		found.Help = "use " + advice(pass, access, model.WriteFile)
		rule.Weigh(found, !personal && !strings.HasPrefix(path, "/"), rule.Doubt("the test may have moved to a folder of its own"))
	case access.Has(model.ReadFile) && personal:
		found = pass.Reportf(access.At.Focus(), "`%s` reads %q, which exists on one machine only", access.At.Label(), path)
		found.Help = "keep the file beside the tests"
	case access.Has(model.ReadFile) && hasAnyPrefix(path, "/etc/", "/opt/", "/srv/", "/mnt/", "/var/") && !isOnEveryMachine(path):
		found = pass.Reportf(access.At.Focus(), "`%s` reads %q, which differs from one machine to the next", access.At.Label(), path)
		found.Help = "keep the file beside the tests"
		rule.Weigh(found, true, rule.Doubt("the file may be a part of the system under test"))
	}
	return found
}

func isOnEveryMachine(path string) bool { return path == "/etc/hosts" || path == "/etc/passwd" }

// movesHome reports whether the test has given itself another home folder.
func movesHome(access *model.Event) bool {
	for earlier := range flow.Earlier(access, model.SetGlobal|model.Restore) {
		if strings.HasSuffix(earlier.Key, ":HOME") {
			return true
		}
	}
	return false
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
