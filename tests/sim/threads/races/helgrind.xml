<?xml version="1.0"?>
<!-- Made up, in a protocol later than any so far. The thread's name is as Valgrind leaves it. -->
<valgrindoutput>
<protocolversion>9</protocolversion><protocoltool>helgrind</protocoltool><pid>7</pid>
<args><argv><exe>./a</exe><arg>1</arg></argv></args>
<status><state>RUNNING</state></status>
<weather><wind speed="3">west</wind></weather>
<error><unique>0x0</unique><kind>Race</kind>
<xwhat><text>Possible data race during read of size 4 at 0x10 by thread #3</text></xwhat>
<stack><frame><ip>0x1</ip><obj>/a</obj><fn>f</fn><dir>/s</dir><file>a.c</file><line>5</line></frame></stack>
<xauxwhat><text>This conflicts with a previous write of size 4 by thread #2</text></xauxwhat>
<stack><frame><ip>0x2</ip><obj>/a</obj><fn>g</fn><dir>/s</dir><file>a.c</file><line>9</line></frame></stack>
<auxwhat>Location 0x10 is 0 bytes inside q.slot[3],</auxwhat>
<xauxwhat><text>a global variable declared at a.c:2</text><file>a.c</file><line>2</line></xauxwhat>
</error>
<error><unique>0x1</unique><kind>Race</kind><colour>red</colour>
<threadname>=a<b>&'c</threadname>
<xwhat><text>Possible data race during write of size 4 at 0x14 by thread #2</text></xwhat>
<stack><frame><ip>0x2</ip><obj>/a</obj><fn>g</fn><dir>/s</dir><file>a.c</file><line>9</line></frame></stack>
<xauxwhat><text>This conflicts with a previous read of size 4 by thread #3</text></xauxwhat>
<stack><frame><ip>0x1</ip><obj>/a</obj><fn>f</fn><dir>/s</dir><file>a.c</file><line>5</line></frame></stack>
<auxwhat>Location 0x14 is 0 bytes inside q.slot[4],</auxwhat>
<xauxwhat><text>a global variable declared at a.c:2</text><file>a.c</file><line>2</line></xauxwhat>
</error>
<error><unique>0x2</unique><kind>Race</kind>
<xwhat><text>Possible data race during write of size 8 at 0x20 by thread #2</text></xwhat>
<stack><frame><ip>0x3</ip><obj>/a</obj><fn>=h&lt;script&gt;'</fn></frame></stack>
<xauxwhat><text>This conflicts with a previous access by thread #1, after</text></xauxwhat>
<auxwhat>(the start of the thread)</auxwhat><auxwhat>but before</auxwhat>
<stack><frame><ip>0x4</ip><obj>/a</obj><fn>main</fn></frame></stack>
<auxwhat>Address 0x20 is 0 bytes inside data symbol "_ZN2ns5totalE"</auxwhat>
<suppression><sframe><fun>_Z1hI6scriptEvv</fun></sframe></suppression>
</error>
<error><unique>0x3</unique><kind>Sorcery</kind><what>Thread #2 has vanished</what></error>
<status><state>FINISHED</state></status>
<errorcounts><pair><count>10</count><unique>0x0</unique></pair><pair><count>5</count><unique>0x1</unique></pair>
<pair><count>99</count><unique>0x7</unique></pair></errorcounts>
<suppcounts><pair><count>4</count><name>mine</name></pair></suppcounts>
<error_summary><errors>17</errors></error_summary>
</valgrindoutput>
