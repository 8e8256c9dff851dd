package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"tailscale.com/tailcfg"
)

func (a *api) serviceRoutes() {
	const scope = "services"
	existing := func(h func(*service) any) handler {
		return func(r *http.Request, _ *client) (int, any) {
			if s := a.services[tailcfg.ServiceName(r.PathValue("name"))]; s != nil {
				return 200, h(s)
			}
			return problem(404, "no such service")
		}
	}
	a.route("GET /api/v2/tailnet/-/vip-services", scope, func(*http.Request, *client) (int, any) {
		return 200, object{"vipServices": slices.AppendSeq([]*service{}, maps.Values(a.services))}
	})
	a.route("GET /api/v2/tailnet/-/vip-services/{name}", scope, existing(func(s *service) any { return s }))
	a.route("DELETE /api/v2/tailnet/-/vip-services/{name}", scope, existing(func(s *service) any {
		delete(a.services, s.Name)
		a.announce()
		return nil
	}))
	a.route("PUT /api/v2/tailnet/-/vip-services/{name}", scope, a.putService)
}

func (a *api) putService(r *http.Request, caller *client) (int, any) {
	s := new(service)
	if err := json.NewDecoder(r.Body).Decode(s); err != nil {
		return problem(400, err.Error())
	}
	if string(s.Name) != r.PathValue("name") || s.Name.Validate() != nil {
		return problem(400, "bad service name")
	}
	if err := a.policy.checkTags(caller, s.Tags); err != nil {
		return problem(400, err.Error())
	}
	switch old := a.services[s.Name]; {
	case old != nil && len(s.Addrs) != 2:
		return problem(400, "when updating a service, addrs must contain 2 elements")
	case old != nil:
		s.Addrs = old.Addrs
	case a.nameTaken(s.Name.WithoutPrefix(), nil):
		return problem(400, "name exists but is not a service")
	default:
		_, s.Addrs = a.allocate()
	}
	a.services[s.Name] = s
	a.announce()
	return 200, s
}
