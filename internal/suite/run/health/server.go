package health

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/runner"
)

// servers looks for the application that e2e tests expect. It connects to this machine only.
func (p project) servers(ctx context.Context, jobs []*runner.Job) []Check {
	const name = "e2e server"
	var checks []Check
	for _, job := range jobs {
		if job.Tier != runner.E2E || !job.Traits().Browser {
			continue
		}
		address, err := url.Parse(job.Server)
		switch {
		case job.StartsServer:
			checks = append(checks, p.check(name, OK, "%s starts it", job.Runner))
		case job.Server == "" || err != nil:
			checks = append(checks, p.check(name, Unknown, "%s names no fixed address", job.Config))
		case address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback():
			checks = append(checks, p.check(name, Unknown, "%s is not on this machine, so it was not tried", address.Host))
		case listens(ctx, address):
			checks = append(checks, p.check(name, OK, "%s answers", address.Host))
		default:
			checks = append(checks, p.check(name, Problem, "nothing listens on %s; start the application first", address.Host))
		}
	}
	return slices.Compact(checks)
}

func listens(ctx context.Context, address *url.URL) bool {
	dialer := net.Dialer{Timeout: 2 * time.Second}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err == nil {
		connection.Close()
	}
	return err == nil
}
