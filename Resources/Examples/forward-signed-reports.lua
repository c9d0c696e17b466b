-- Sends each report that a reader signs to a PACS. In Orthanc's configuration:
--   "LuaScripts": ["/etc/orthanc/forward-signed-reports.lua"],
--   "DicomModalities": {"pacs": ["PACS_AET", "PACS_HOST", 104]}
local PACS = 'pacs'
-- The series of the report, its PDF, and the accepted lesions' measurements and key images.
local SIGNED = {['9002'] = true, ['9003'] = true, ['9006'] = true, ['9007'] = true}

function OnStoredInstance(instanceId, tags, metadata, origin)
  -- Only what the plugin has just made: a report that arrives from elsewhere, even from the PACS, is not sent on.
  if origin['RequestOrigin'] == 'Plugins' and tags['Manufacturer'] == 'Orthanc CTC'
      and SIGNED[tags['SeriesNumber']] then
    -- As a job, a failure shows under /jobs, where it can be resubmitted.
    RestApiPost('/modalities/' .. PACS .. '/store', DumpJson({Resources = {instanceId}, Synchronous = false}, true))
  end
end
