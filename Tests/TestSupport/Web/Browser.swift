import Foundation
import Platform
import Processes
import Testing

let hasBrowser = Environment.find("chromedriver") != nil

/// Headless Chromium with a profile of its own, driven through WebDriver.
final class Browser {
    /// WebDriver's codes for keys.
    enum Key {
        static let tab = "\u{E004}"
        static let enter = "\u{E007}"
        static let escape = "\u{E00C}"
        static let down = "\u{E015}"
    }

    private let driver: ChildProcess
    private let port: UInt16
    private var session = "/session"

    init(_ sandbox: Sandbox, width: Int = 1366) throws {
        let command = [try #require(Environment.find("chromedriver")), "--port=0"]
        let (child, number) = try start(command, in: sandbox, until: /successfully on port (\d+)\./)
        driver = child
        port = try #require(UInt16(number))
        let flags = [
            "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-proxy-server",
            "--disable-component-update", "--disable-dev-shm-usage", "--user-data-dir=\(sandbox.home)/.\(uniqueName())",
        ]
        let wanted =
            ["goog:chromeOptions": ["args": flags], "goog:loggingPrefs": ["browser": "SEVERE"]] as [String: Any]
        let started = try send("", ["capabilities": ["alwaysMatch": wanted]]) as? [String: Any]
        session += "/\(try #require(started?["sessionId"] as? String))"
        let screen = ["width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false] as [String: Any]
        try send("/goog/cdp/execute", ["cmd": "Emulation.setDeviceMetricsOverride", "params": screen])
    }

    deinit { _ = try? Connection(port: port).request("DELETE", session) }

    func open(_ url: String) throws { try send("/url", ["url": url]) }

    /// Opens a tab, goes to it, and gives its handle.
    @discardableResult
    func openTab(_ url: String) throws -> String {
        let tab = try #require((send("/window/new", ["type": "tab"]) as? [String: Any])?["handle"] as? String)
        try show(tab: tab)
        try open(url)
        return tab
    }

    func show(tab: String) throws { try send("/window", ["handle": tab]) }

    func reload() throws { try send("/refresh") }

    /// The value of a JavaScript expression, in which `given` is the argument.
    @discardableResult
    func value(of expression: String, given: Any = "") throws -> Any? {
        try send("/execute/sync", ["script": "const given = arguments[0]; return \(expression)", "args": [given]])
    }

    func holds(_ condition: String) throws -> Bool { try value(of: "Boolean(\(condition))") as? Bool == true }

    func has(_ selector: String) throws -> Bool {
        try value(of: "document.querySelector(given) !== null", given: selector) as? Bool == true
    }

    /// What a person could read in the elements.
    func text(of selector: String) throws -> String {
        let expression = "[...document.querySelectorAll(given)].map((element) => element.innerText).join('\\n')"
        return try value(of: expression, given: selector) as? String ?? ""
    }

    func wait(for selector: String) throws {
        try waitUntil("\(selector) is in \((try? text(of: "body")) ?? "")") { try has(selector) }
    }

    func wait(for words: String, in selector: String) throws {
        try waitUntil("\(words) is in \((try? text(of: "body")) ?? "")") { try text(of: selector).contains(words) }
    }

    func click(_ selector: String) throws { try send("/element/\(element(selector))/click") }

    func type(_ text: String, into selector: String) throws {
        try send("/element/\(element(selector))/value", ["text": text])
    }

    /// Presses keys, wherever the focus is.
    func press(_ keys: String) throws {
        let strokes = keys.flatMap { key in ["keyDown", "keyUp"].map { ["type": $0, "value": String(key)] } }
        try send("/actions", ["actions": [["type": "key", "id": "keyboard", "actions": strokes]]])
    }

    /// The errors of scripts and of the content policy since the last call.
    func errors() throws -> [String] {
        let entries = try send("/se/log", ["type": "browser"]) as? [[String: Any]] ?? []
        return entries.filter { $0["source"] as? String != "network" }.compactMap { $0["message"] as? String }
    }

    private func element(_ selector: String) throws -> String {
        try wait(for: selector)
        let found = try send("/element", ["using": "css selector", "value": selector]) as? [String: String]
        return try #require(found?.values.first)
    }

    @discardableResult
    private func send(_ path: String, _ body: [String: Any] = [:]) throws -> Any? {
        let reply = try Connection(port: port).request("POST", session + path, body: jsonText(body))
        try #require(reply.status == 200, "\(path) \(body): \(reply.text.prefix(400))")
        return (reply.json as? [String: Any])?["value"]
    }
}
