// The tools that a task's `allow` adds. One that is not granted does not exist for the model.
import { grantsOf } from '../core/grants.js';
import type { View } from '../sandbox/view.js';
import type { Outside } from '../tools/outside.js';
import type { Tool } from '../tools/tool.js';
import { readCommandTool, stageCommandTool } from './command/tools.js';
import { mailTool } from './mail/tools.js';
import { mcpReadingTools, mcpStagingTool } from './mcp/tools.js';
import { getTool, requestTool } from './web/tools.js';

export function readingTools(outside: Outside): Tool[] {
  return [
    ...(has(outside, 'web') ? [getTool(outside)] : []),
    ...(has(outside, 'command') ? [readCommandTool(outside)] : []),
    ...(has(outside, 'mcp') ? mcpReadingTools(outside) : []),
  ];
}

export function stagingTools(outside: Outside, view: View): Tool[] {
  return [
    ...(outside.request.mandate.allows('mail') ? [mailTool(outside, view)] : []),
    ...(has(outside, 'web') ? [requestTool(outside)] : []),
    ...(has(outside, 'command') ? [stageCommandTool(outside)] : []),
    ...(has(outside, 'mcp') ? [mcpStagingTool(outside)] : []),
  ];
}

function has({ request }: Outside, kind: Parameters<typeof grantsOf>[1]): boolean {
  return grantsOf(request.task, kind).length > 0;
}
