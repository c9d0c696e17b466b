// The suites of the inspector run in one process, so that they share the fixture in inspector.mjs.
import './planes.suite.mjs';
import './tools.suite.mjs';
import './endoluminal.suite.mjs';
import './sides.suite.mjs';
import './recovery.suite.mjs';
import './firefox.suite.mjs';
// This comes last, because a correction of the centerline replaces the result.
import './annotations.suite.mjs';
