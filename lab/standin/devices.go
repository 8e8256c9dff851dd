package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/netip"
	"time"
)

type deviceHandler func(r *http.Request, caller *client, d *device) (int, any)

func (a *api) deviceRoutes() {
	const core, routes = "devices:core", "devices:routes"
	a.route("GET /api/v2/tailnet/-/devices", core, func(r *http.Request, _ *client) (int, any) {
		list := []object{}
		for _, d := range a.devices {
			list = append(list, a.describe(r, d))
		}
		return 200, object{"devices": list}
	})
	a.deviceRoute("GET /api/v2/device/{id}", core, func(r *http.Request, _ *client, d *device) (int, any) {
		return 200, a.describe(r, d)
	})
	a.deviceRoute("DELETE /api/v2/device/{id}", core, func(_ *http.Request, _ *client, d *device) (int, any) {
		a.remove(d)
		return 200, nil
	})
	a.deviceRoute("POST /api/v2/device/{id}/expire", core, func(_ *http.Request, _ *client, d *device) (int, any) {
		d.KeyExpiry = time.Now().Add(-time.Minute)
		return 200, nil
	})
	a.deviceRoute("POST /api/v2/device/{id}/tags", core, func(r *http.Request, caller *client, d *device) (int, any) {
		var in struct{ Tags []string }
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			return problem(400, err.Error())
		}
		if err := a.policy.checkTags(caller, in.Tags); err != nil {
			return problem(400, err.Error())
		}
		d.Tags = in.Tags
		return 200, nil
	})
	a.deviceRoute("GET /api/v2/device/{id}/routes", routes, func(_ *http.Request, _ *client, d *device) (int, any) {
		return 200, a.describeRoutes(d)
	})
	a.deviceRoute("POST /api/v2/device/{id}/routes", routes, func(r *http.Request, _ *client, d *device) (int, any) {
		var in struct{ Routes []netip.Prefix }
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			return problem(400, err.Error())
		}
		d.approved = in.Routes
		return 200, a.describeRoutes(d)
	})
}

func (a *api) deviceRoute(pattern, scope string, h deviceHandler) {
	a.route(pattern, scope, func(r *http.Request, caller *client) (int, any) {
		d := a.find(func(d *device) bool { return string(d.StableID) == r.PathValue("id") })
		if d == nil {
			return problem(404, "no such device")
		}
		if r.Method != "GET" {
			defer a.announce()
		}
		return h(r, caller, d)
	})
}

func (a *api) describe(r *http.Request, d *device) object {
	o := object{
		"id": d.StableID, "nodeId": d.StableID, "name": a.fqdn(d.label), "hostname": d.Hostinfo.Hostname(),
		"addresses": []netip.Addr{d.Addresses[0].Addr(), d.Addresses[1].Addr()}, "tags": append([]string{}, d.Tags...),
		"machineKey": d.Machine, "nodeKey": d.Key, "created": d.created,
		"expires": d.KeyExpiry, "keyExpiryDisabled": d.KeyExpiry.IsZero(),
		"authorized": true, "connectedToControl": d.streams > 0,
	}
	if r.URL.Query().Get("fields") == "all" {
		maps.Copy(o, a.describeRoutes(d))
	}
	return o
}

func (a *api) describeRoutes(d *device) object {
	return object{"advertisedRoutes": d.advertisedRoutes(), "enabledRoutes": a.enabledRoutes(d)}
}
