<?xml version="1.0"?>
<!-- Made up, in the form that DRD writes. -->
<valgrindoutput>
<protocolversion>4</protocolversion><protocoltool>drd</protocoltool><pid>8</pid>
<status><state>RUNNING</state></status>
<error><unique>0x6</unique><kind>ConflictingAccess</kind>
<what>Conflicting load by thread 3 at 0x00000048 size 2</what>
<stack><frame><ip>0x9</ip><obj>/usr/libexec/valgrind/vgpreload_drd-amd64-linux.so</obj><fn>memcpy</fn></frame>
<frame><ip>0x1</ip><obj>/a</obj><fn>f</fn><file>a.c</file><line>5</line></frame></stack>
<auxwhat>Address 0x48 is at offset 8 from 0x40.</auxwhat>
<allocation_context><stack><frame><ip>0x2</ip><obj>/a</obj><fn>main</fn><file>a.c</file><line>20</line></frame></stack></allocation_context>
<other_segment_start><stack><frame><ip>0x3</ip><obj>/a</obj><fn>g</fn><file>a.c</file><line>8</line></frame></stack></other_segment_start>
<other_segment_end><stack><frame><ip>0x4</ip><obj>/a</obj><fn>g</fn><file>a.c</file><line>12</line></frame></stack></other_segment_end>
</error>
<fatal_signal><signo>11</signo><signame>SIGSEGV</signame></fatal_signal>
<status><state>FINISHED</state></status>
</valgrindoutput>
