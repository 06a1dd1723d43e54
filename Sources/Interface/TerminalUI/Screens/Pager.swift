import Messages
import Views

/// Shows lines that may be more than the window holds, from the top.
struct Pager {
    private let lines: [Text]
    private let console: Console

    init(_ lines: [Text], on console: Console) {
        self.lines = lines
        self.console = console
    }

    /// Takes over the window until the reader leaves. Returns whether that was by going on past the end.
    @discardableResult
    func show() -> Bool {
        console.fullScreen {
            var top = 0
            while true {
                let height = console.layout.height - 1
                let last = max(lines.count - height, 0)
                top = min(max(top, 0), last)
                draw(from: top, height: height)
                switch Keyboard.nextKey() {
                case .character(" ") where top == last, .right where top == last, .enter where top == last: return true
                case .character(" "), .pageDown, .right: top += height - 1
                case .character("b"), .pageUp, .left: top -= height - 1
                case .down, .enter, .character("j"): top += 1
                case .up, .character("k"): top -= 1
                case .home, .character("g"): top = 0
                case .end, .character("G"): top = last
                case .quit, .escape, .character("q"): return false
                default: break
                }
            }
        }
    }

    private func draw(from top: Int, height: Int) {
        let shown = lines.dropFirst(top).prefix(height)
        let place = lines.count > height ? Text("\(top + 1)-\(top + shown.count)/\(lines.count)", .selected) + "  " : ""
        let keys = Text(
            lines.count > height ? tr("space on  b back  arrows a line  q leave") : tr("space on  q leave"), .faint)
        console.draw(screen: shown + [Text](repeating: "", count: height - shown.count) + [place + keys])
    }
}
