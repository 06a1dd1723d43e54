import Glibc
import Platform
import TerminalUI

ControlC.installSignalHandlers()
_ = Keyboard.localeIsUTF8
Environment.makeFoldersPrivate()
let status = Cancellation.$current.withValue(ControlC.cancellation) {
    Dispatcher.runCommandLine(Array(CommandLine.arguments.dropFirst()))
}
Keyboard.restore()
// A compile may still be running ahead on another thread, and exit() would tear down what it is using.
_exit(status.rawValue)
