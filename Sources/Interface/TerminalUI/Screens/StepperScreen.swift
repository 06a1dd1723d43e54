import Platform
import Trace
import Views

/// Steps through a run by the keys that are pressed.
package struct StepperScreen {
    private let terminal: Terminal
    private let stepper: Stepper

    package init(_ trace: Trace, on terminal: Terminal) {
        self.terminal = terminal
        stepper = Stepper(trace)
    }

    /// Takes over the window until the user leaves.
    package func runFullScreen() {
        let console = terminal.console
        console.fullScreen {
            while true {
                console.draw(screen: stepper.render(in: console.layout))
                let key = Keyboard.nextKey() ?? .other
                if [.quit, .escape, .character("q")].contains(key) { return }
                press(key)
            }
        }
    }

    /// Steps through the run without a full screen. Each line of input is the keys to press, and an empty one steps
    /// forward.
    package func runScript(showingWith renderer: any Renderer, prompts: Bool) throws {
        while true {
            renderer.show(stepper)
            let input = terminal.reader.read(prompt: prompts ? "step> " : nil)
            if case .interrupted = input { throw Interruption() }
            if case .refused(let failure) = input { throw failure }
            guard case .line(let line) = input, !line.contains("q") else { return }
            for key in line.isEmpty ? [.enter] : line.map(Keystroke.character) { press(key) }
        }
    }

    private func press(_ key: Keystroke) {
        switch key {
        case .right, .down, .enter, .character(" "), .character("l"), .character("j"): stepper.move(.forward)
        case .left, .up, .backspace, .character("h"), .character("k"), .character("b"): stepper.move(.backward)
        case .pageDown, .character("n"): stepper.move(.nextNotification)
        case .pageUp, .character("p"): stepper.move(.previousNotification)
        case .character("f"): stepper.move(.finding)
        case .home, .character("g"): stepper.move(.start)
        case .end, .character("G"): stepper.move(.end)
        default: break
        }
    }
}

extension Stepper: Printable {
    package func print(on console: Console) { console.write(render(in: console.layout)) }

    package func write(to json: inout JSONWriter) { json.write(event) }
}
