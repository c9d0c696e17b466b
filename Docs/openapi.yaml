openapi: 3.1.0
info:
  title: Orthanc CTC
  version: '1'
  description: >-
    The routes that the plugin adds to Orthanc. They take Orthanc's ids. Ignore members that you do not know.
    rest.md, review-api.md and result.md, beside this file, say what the members mean.
  license: { name: GPL-3.0-or-later, identifier: GPL-3.0-or-later }
servers:
  - url: '{orthanc}'
    variables: { orthanc: { default: 'http://localhost:8042' } }
security: [{}, { Orthanc: [] }]

paths:
  /ctc/studies:
    get:
      operationId: getWorklist
      summary: A page of the worklist
      parameters:
        - &search { name: search, in: query, schema: { type: string }, description: 'Words of the name, patient id, accession number or description' }
        - &status { name: status, in: query, explode: false, schema: { type: array, items: { enum: [Queued, Running, Analyzed, Failed, Skipped] } } }
        - &review { name: review, in: query, explode: false, schema: { type: array, items: { $ref: '#/components/schemas/ReviewState' } } }
        - &marked { name: marked, in: query, schema: { type: boolean } }
        - &findings { name: findings, in: query, schema: { type: boolean } }
        - &warnings { name: warnings, in: query, schema: { type: boolean } }
        - &outdated { name: outdated, in: query, schema: { type: boolean } }
        - &from { name: from, in: query, schema: { type: string, pattern: '^[0-9]{8}$' }, description: 'The first study date, as YYYYMMDD' }
        - &to { name: to, in: query, schema: { type: string, pattern: '^[0-9]{8}$' }, description: The last study date }
        - &patient { name: patient, in: query, schema: { type: string }, description: An exact PatientID }
        - &sort
          name: sort
          in: query
          description: Descending after a "-"
          schema: { type: string, default: -StudyDate, pattern: '^-?(StudyDate|PatientName|PatientID|Status|Marks|Findings|LargestDiameterMm|LargestFindingMm|Warnings|Review)$' }
        - { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
      responses:
        '200': { description: The page, content: { application/json: { schema: { $ref: '#/components/schemas/Worklist' } } } }
        default: &error { $ref: '#/components/responses/Error' }
  /ctc/studies.csv:
    get:
      operationId: getWorklistCsv
      summary: All pages of the worklist
      parameters: [*search, *status, *review, *marked, *findings, *warnings, *outdated, *from, *to, *patient, *sort]
      responses: &csv
        '200': { description: A table in UTF-8, content: { text/csv: {} } }
        default: *error
  /ctc/studies/{id}:
    parameters: [&id { $ref: '#/components/parameters/Id' }]
    get:
      operationId: getStudy
      summary: The study's result
      responses:
        '200': { description: The result, content: { application/json: { schema: { $ref: '#/components/schemas/Result' } } } }
        default: *error
  /ctc/series/{series}:
    parameters: [{ name: series, in: path, required: true, schema: { $ref: '#/components/schemas/OrthancId' } }]
    get:
      operationId: getSeries
      summary: The series' entry of the result; the first, if it holds several scans
      responses:
        '200': { description: 'The entry, with ParentStudy', content: { application/json: { schema: { $ref: '#/components/schemas/Series' } } } }
        default: *error
  /ctc/studies/{id}/analyze:
    parameters: [*id]
    post:
      operationId: analyzeStudy
      summary: Analyse the study, ahead of the queue
      responses:
        '200': { description: 'Its row, at once', content: { application/json: { schema: { $ref: '#/components/schemas/Row' } } } }
        default: *error
  /ctc/studies/{id}/files/{entry}/{name}:
    parameters:
      - *id
      - &entry { name: entry, in: path, required: true, schema: { type: integer, minimum: 0 }, example: 0, description: An index of the result's Series }
      - { name: name, in: path, required: true, schema: { type: string }, example: overview.png }
    get:
      operationId: getFile
      summary: An image or file of an analysed series; see viewer-files.md
      parameters: [{ name: ranges, in: query, schema: { type: string }, description: 'Send only these bytes, concatenated, as FIRST-LAST,FIRST-LAST: inclusive, ascending and not overlapping' }]
      responses:
        '200':
          description: The file, with an ETag
          content:
            image/png: {}
            application/octet-stream: {}
            application/json: { schema: { oneOf: [{ $ref: '#/components/schemas/ColonFile' }, { $ref: '#/components/schemas/FindingFile' }] } }
        '304': &unchanged { description: The ETag matches If-None-Match }
        default: *error
  /ctc/studies/{id}/volumes/{entry}:
    parameters: [*id, *entry]
    get:
      operationId: getVolume
      summary: A series' images for the viewer; see viewer-files.md
      parameters:
        - { name: first, in: query, schema: { type: number }, description: 'Send the slices nearest to this z first, in mm' }
        - { name: count, in: query, schema: { type: integer, minimum: 1 }, description: Send at most this many slices }
      responses:
        '200': { description: The slices, content: { application/octet-stream: {} } }
        default: *error

  /ctc/studies/{id}/unfolded/{entry}:
    parameters: [*id, *entry]
    get:
      operationId: getUnfoldedWall
      summary: The wall of an analysed series laid flat, computed on demand; see unfolded.md
      responses:
        '200': { description: unfolded.bin, content: { application/gzip: {} } }
        default: *error

  /ctc/studies/{id}/review:
    parameters: [*id]
    get:
      operationId: getReview
      summary: The reader's work on the study
      responses: &view
        '200': { description: The whole view, content: { application/json: { schema: { $ref: '#/components/schemas/Review' } } } }
        default: *error
    post:
      operationId: act
      summary: Decide, correct, edit the report or sign
      requestBody: { required: true, content: { application/json: { schema: { $ref: '#/components/schemas/Action' } } } }
      responses: *view
  /ctc/studies/{id}/review/stamp:
    parameters: [*id]
    get:
      operationId: getChangeStamp
      summary: A token that changes with the stored review and with the analysis, and is cheap to poll
      responses:
        '200': { description: The token, content: { application/json: { schema: { $ref: '#/components/schemas/ChangeStamp' } } } }
        default: *error
  /ctc/studies/{id}/review/audit:
    parameters: [*id]
    get:
      operationId: getAuditTrail
      summary: Who did what in the review, oldest first; see users.md
      responses:
        '200': { description: The events, content: { application/json: { schema: { $ref: '#/components/schemas/AuditTrail' } } } }
        default: *error
  /ctc/studies/{id}/review/snapshots/{snapshot}.jpg:
    parameters: [*id, { name: snapshot, in: path, required: true, schema: { type: string, format: uuid } }]
    get:
      operationId: getSnapshot
      summary: The image of a snapshot, whose File gives this path
      responses:
        '200': { description: 'The image, with an ETag', content: { image/jpeg: {} } }
        '304': *unchanged
        default: *error
  /ctc/studies/{id}/review/measure:
    parameters: [*id]
    post:
      operationId: measure
      summary: Measure the lesion at a point, and store nothing
      requestBody: { required: true, content: { application/json: { schema: { $ref: '#/components/schemas/MeasureRequest' } } } }
      responses:
        '200': { description: What Add would accept there, content: { application/json: { schema: { $ref: '#/components/schemas/Measurement' } } } }
        default: *error
  /ctc/studies/{id}/review/report.pdf:
    parameters: [*id]
    get:
      operationId: getReport
      summary: The latest signed report
      responses:
        '200': { description: The report, content: { application/pdf: {} } }
        default: *error
  /ctc/studies/{id}/review/report.hl7:
    parameters: [*id]
    get:
      operationId: getHl7Report
      summary: The latest signed report as HL7 v2.5.1 ORU^R01; see ris.md
      responses:
        '200': { description: The message, content: { application/hl7-v2+er7: {} } }
        default: *error
  /ctc/studies/{id}/review/report.fhir.json:
    parameters: [*id]
    get:
      operationId: getFhirReport
      summary: The latest signed report as a FHIR R4 DiagnosticReport; see ris.md
      responses:
        '200': { description: The resource, content: { application/fhir+json: {} } }
        default: *error
  /ctc/studies/{id}/review/deliveries:
    parameters: [*id]
    get:
      operationId: getDeliveries
      summary: How far the latest signed report has been delivered to each destination
      responses: &deliveries
        '200':
          description: One element for each configured destination
          content: { application/json: { schema: { type: array, items: { $ref: '#/components/schemas/Delivery' } } } }
        default: *error
    post:
      operationId: queueDelivery
      summary: Queues the latest signed report for one destination, also if it has been sent before
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [Destination], properties: { Destination: { type: string } } } } }
      responses: *deliveries
  /ctc/phrases:
    get:
      operationId: getPhrases
      summary: The site's standard phrases for each text of a report
      responses:
        '200': { description: The phrases, content: { application/json: { schema: { $ref: '#/components/schemas/Phrases' } } } }
        default: *error
  /ctc/studies/{id}/review/pictures/{measurement}/{picture}:
    parameters:
      - *id
      - { name: measurement, in: path, required: true, schema: { type: string, format: uuid } }
      - { name: picture, in: path, required: true, schema: { enum: [M-ct.png, M-view.png, M-height.png, M.json] }, example: M-ct.png }
    get:
      operationId: getMeasurementPicture
      summary: An image or file of a lesion that the reader measured; its observation's Files gives this path
      responses:
        '200': { description: The file, content: { image/png: {}, application/json: { schema: { $ref: '#/components/schemas/FindingFile' } } } }
        default: *error
  /ctc/studies/{id}/review/labels.csv:
    parameters: [*id]
    get:
      operationId: getStudyLabels
      summary: The study's decisions, as labels for training
      parameters: [&confirmed { name: confirmed, in: query, schema: { type: boolean }, description: Only what a colonoscopy has confirmed }]
      responses: *csv
  /ctc/labels.csv:
    get: { operationId: getLabels, summary: 'All decisions, as labels for training', parameters: [*confirmed], responses: *csv }
    post:
      operationId: importLabels
      summary: Import labels as decisions
      requestBody: { required: true, description: At most 20 MB, content: { text/csv: {} } }
      responses:
        '200': { description: The outcome, content: { application/json: { schema: { $ref: '#/components/schemas/LabelImport' } } } }
        default: *error
  /ctc/outcomes:
    get:
      operationId: getOutcomes
      summary: The signed studies by period and by reader, and the follow-up that is due; see users.md
      parameters:
        - { name: period, in: query, schema: { enum: [Month, Quarter, Year], default: Quarter } }
        - { name: reader, in: query, schema: { type: string }, description: 'A Name in Readers, to which Total and Periods are restricted' }
        - *from
        - *to
      responses:
        '200': { description: The figures, content: { application/json: { schema: { $ref: '#/components/schemas/Outcomes' } } } }
        default: *error

  /ctc/backfill:
    get:
      operationId: getBackfill
      summary: The backfill's progress
      responses: &backfill
        '200': { description: Its progress, content: { application/json: { schema: { $ref: '#/components/schemas/Backfill' } } } }
        default: *error
    post:
      operationId: startBackfill
      summary: Analyse the CT studies that have no result
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/BackfillOptions' } } } }
      responses: *backfill
  /ctc/backfill/pause:
    post: { operationId: pauseBackfill, summary: Pause the backfill, responses: *backfill }
  /ctc/backfill/resume:
    post: { operationId: resumeBackfill, summary: Resume the backfill, responses: *backfill }

  /ctc/app/:
    get:
      operationId: getViewer
      summary: 'The viewer. Add #/studies/{id} or #/series/{id} to open a study'
      responses:
        '200': { description: Its page, content: { text/html: {} } }
        '304': *unchanged
  /ctc/app/{asset}:
    parameters: [{ name: asset, in: path, required: true, schema: { type: string, pattern: '^[\w-]+\.(js|css)$' } }]
    get:
      operationId: getViewerAsset
      summary: A script or style sheet that the viewer's page names
      responses:
        '200': { description: The file, content: { text/javascript: {}, text/css: {} } }
        '304': *unchanged
        default: *error

components:
  securitySchemes:
    Orthanc: { type: http, scheme: basic, description: "Orthanc's own authentication, where it is on" }
  parameters:
    Id: { name: id, in: path, required: true, schema: { $ref: '#/components/schemas/OrthancId' }, description: The study }
  responses:
    Error:
      description: >-
        400 an invalid request; 403 a cross-site request, or one that the login may not make; 404 no such resource; 409 a stale Revision, or no
        such backfill; 413 too large a body; 422 nothing can be measured there; 503 an invalid setting, or Orthanc is starting or stopping
      content: { application/json: { schema: { $ref: '#/components/schemas/ErrorBody' } } }
  schemas:
    OrthancId: { type: string, pattern: '^[0-9a-f]{8}(-[0-9a-f]{8}){4}$' }
    Status: { type: string, enum: [Queued, Running, Analyzed, Skipped, Failed, NotAnalyzed] }
    ReviewState: { type: string, enum: [Unread, InProgress, Signed, ChangedSinceSigning, Conflict, Unreadable, AwaitingCountersignature] }
    Category: { type: string, enum: [C0, C1, C2a, C2b, C3, C4], description: The colonic C-RADS category }
    ExtracolonicCategory: { type: string, enum: [NotAssessed, E0, E1/E2, E3, E4] }
    Morphology: { type: string, enum: [Sessile, Pedunculated, Flat, Mass] }
    Segment: { type: string, enum: [Rectum, Sigmoid, Descending, Transverse, Ascending, Cecum, Unknown] }
    Position: { type: string, enum: [Supine, Prone, LeftDecubitus, RightDecubitus, Unknown] }
    Distension: { type: string, enum: [Adequate, Poor, Collapsed, Unknown] }
    Decision: { type: string, enum: [Accepted, Rejected] }
    RejectionReason: { type: string, enum: [Fold, Stool, Valve, Tube, Other] }
    Confidence: { type: string, enum: [Low, Moderate, High] }
    BenignFinding: { type: string, enum: [Lipoma, InvertedDiverticulum, Other] }
    Flexure: { type: string, enum: [Hepatic, Splenic] }
    Histology: { type: string, enum: [Unknown, Carcinoma, AdvancedAdenoma, Adenoma, Serrated, Hyperplastic, Lipoma, Normal, Other] }
    CorrectionKind: { type: string, enum: [Exclude, Include, Boundary] }
    ObservationOrigin: { type: string, enum: [Candidate, Reader, Earlier, ImagesGone] }
    CorrectableField: { type: string, enum: [DiameterMm, Morphology, Segment] }
    ReviewChange: { type: string, enum: [Images, Marks, Report] }
    Point: { type: array, items: { type: number }, minItems: 3, maxItems: 3, description: Patient millimetres (LPS) }
    Triple: { type: array, items: { type: number }, minItems: 3, maxItems: 3 }
    Pair: { type: array, items: { type: number }, minItems: 2, maxItems: 2 }
    Warnings:
      type: array
      items: { type: object, required: [Code, Message], properties: { Code: { type: string }, Message: { type: string } } }
    ErrorBody:
      type: object
      required: [HttpStatus, Message]
      properties:
        HttpStatus: { type: integer }
        Message: { type: string }
        Details: { type: string, description: Only in errors that Orthanc itself writes }

    # The result; see result.md.
    Result:
      type: object
      required: [FormatVersion, StudyInstanceUID, Status, Settled, ResultId, Study, Series]
      properties:
        FormatVersion: { type: integer, const: 1 }
        StudyInstanceUID: { type: string }
        Engine:
          type: object
          required: [Version, Model]
          properties:
            Version: { type: string }
            Model: { type: [string, 'null'] }
            Threshold: { type: number, description: Absent unless the engine has run }
        Status: { $ref: '#/components/schemas/Status' }
        Settled: { type: boolean }
        ResultId: { type: [string, 'null'] }
        Study: { $ref: '#/components/schemas/Row' }
        Warnings: { $ref: '#/components/schemas/Warnings' }
        Series: { type: array, items: { $ref: '#/components/schemas/Series' } }
        Correspondences: { type: array, items: { $ref: '#/components/schemas/Correspondence' } }
    Correspondence:
      type: object
      required: [Series, DistancesMm]
      properties:
        Series: { $ref: '#/components/schemas/Pair', description: Two indices of the result's Series }
        DistancesMm: { type: array, items: { $ref: '#/components/schemas/Pair' }, description: Matching distances from the anus in those two }
    Series:
      type: object
      required: [SeriesInstanceUID, SeriesNumber, Status, Reason, Position, Warnings, Colon, Candidates]
      properties:
        ID: { $ref: '#/components/schemas/OrthancId' }
        ParentStudy: { $ref: '#/components/schemas/OrthancId', description: 'Only from /ctc/series/{series}' }
        SeriesInstanceUID: { type: string }
        SeriesNumber: { type: [integer, 'null'] }
        SeriesDescription: { type: string }
        SliceCount: { type: integer }
        Status: { $ref: '#/components/schemas/Status' }
        Reason: { type: [string, 'null'] }
        Position: { $ref: '#/components/schemas/Position' }
        Warnings: { $ref: '#/components/schemas/Warnings' }
        Colon: { anyOf: [{ $ref: '#/components/schemas/ColonSummary' }, { type: 'null' }] }
        Candidates: { type: array, items: { $ref: '#/components/schemas/Candidate' } }
        Seconds: { type: object, additionalProperties: { type: number } }
        Geometry: { $ref: '#/components/schemas/SeriesGeometry' }
        PixelChecksum: { type: string }
    ColonSummary:
      type: object
      required: [GasMl, FluidMl, LengthMm, Segments]
      properties:
        GasMl: { type: number }
        FluidMl: { type: number }
        LengthMm: { type: [number, 'null'] }
        Segments:
          type: array
          items:
            type: object
            required: [Name, LengthMm, DiameterMm, Distension]
            properties:
              Name: { $ref: '#/components/schemas/Segment' }
              LengthMm: { type: [number, 'null'] }
              DiameterMm: { type: [number, 'null'] }
              Distension: { $ref: '#/components/schemas/Distension' }
              UntaggedFraction: { type: number, description: 'Of the wall, under untagged fluid. Absent in results of version 0.1.0' }
              TaggedFraction: { type: number, description: 'Of the volume, filled with tagged fluid. Absent in results of version 0.1.0' }
    SeriesGeometry:
      type: object
      required: [Size, Origin, Spacing, Resampled, Gaps, FrameOfReferenceUID, SOPClassUID, PixelSpacing, Orientation, SliceThicknessMm]
      properties:
        Size: { $ref: '#/components/schemas/Triple' }
        Origin: { $ref: '#/components/schemas/Point' }
        Spacing: { $ref: '#/components/schemas/Triple' }
        Resampled: { type: boolean }
        Gaps: { type: array, items: { $ref: '#/components/schemas/Pair' } }
        FrameOfReferenceUID: { type: string }
        SOPClassUID: { type: string }
        PixelSpacing: { $ref: '#/components/schemas/Pair' }
        Orientation: { type: array, items: { type: number }, minItems: 6, maxItems: 6 }
        SliceThicknessMm: { type: [number, 'null'] }
    LineSegment: { type: array, items: { $ref: '#/components/schemas/Point' }, minItems: 2, maxItems: 2 }
    Calipers:
      type: object
      required: [Diameter, Height, Width]
      properties:
        Diameter: { $ref: '#/components/schemas/LineSegment' }
        Height: { $ref: '#/components/schemas/LineSegment' }
        Width: { $ref: '#/components/schemas/LineSegment' }
    Candidate:
      type: object
      required: [Id, Marked, Score, Center, SOPInstanceUID, Frame, Row, Column, DiameterMm, HeightMm, WidthMm, MinWidthMm, MaxWidthMm,
                 CutOff, Calipers, VolumeMm3, MeanHu, Morphology, Segment, DistanceFromAnusMm, Lesion, Match]
      properties:
        Id: { type: string }
        Marked: { type: boolean }
        Score: { type: number, minimum: 0, maximum: 1 }
        Center: { $ref: '#/components/schemas/Point' }
        SOPInstanceUID: { type: string }
        Frame: { type: [integer, 'null'] }
        Row: { type: number }
        Column: { type: number }
        DiameterMm: { type: number }
        HeightMm: { type: number }
        WidthMm: { type: number }
        MinWidthMm: { type: number }
        MaxWidthMm: { type: number }
        CutOff: { type: boolean, description: It reaches missing slices or an end of the scan }
        Calipers: { $ref: '#/components/schemas/Calipers' }
        VolumeMm3: { type: number }
        MeanHu: { type: [number, 'null'] }
        Morphology: { $ref: '#/components/schemas/Morphology' }
        Segment: { $ref: '#/components/schemas/Segment' }
        DistanceFromAnusMm: { type: [number, 'null'] }
        Lesion: { type: integer }
        Match: { type: [string, 'null'] }

    # The JSON files of a series; see viewer-files.md.
    ColonFile:
      type: object
      description: colon.json
      required: [FormatVersion, Overview, Centreline, FromAnus, SegmentColors]
      properties:
        FormatVersion: { type: integer, const: 1 }
        Overview:
          type: object
          description: A point's pixel coordinates are the dot products of X and Y with (x, y, z, 1)
          required: [Width, Height, X, Y]
          properties:
            Width: { type: integer }
            Height: { type: integer }
            X: { type: array, items: { type: number }, minItems: 4, maxItems: 4 }
            Y: { type: array, items: { type: number }, minItems: 4, maxItems: 4 }
        Centreline: { type: array, items: { $ref: '#/components/schemas/CenterlinePoint' }, description: 'Evenly spaced, from the anal end. It may be empty' }
        FromAnus: { type: boolean }
        SegmentColors: { type: object, additionalProperties: { type: string }, description: A CSS colour for each Segment }
        Valve: { oneOf: [{ $ref: '#/components/schemas/Point' }, { type: 'null' }], description: 'The ileocecal valve. Absent in results of version 0.1.0' }
        Flight:
          type: object
          description: The camera's path. Absent in results of version 0.1.0, and if no point of the centreline is open
          required: [Positions, End]
          properties:
            Positions: { type: array, items: { $ref: '#/components/schemas/Point' }, description: 'One for each point of Centreline, in the open lumen' }
            End:
              type: object
              description: The view of the cecum and the valve, where a flight from the rectum stops
              required: [DistanceMm, Direction]
              properties:
                DistanceMm: { type: number }
                Direction: { $ref: '#/components/schemas/Triple' }
    CenterlinePoint:
      type: object
      required: [Point, RadiusMm, DistanceMm, Segment, Gap]
      properties:
        Point: { $ref: '#/components/schemas/Point' }
        RadiusMm: { type: number }
        DistanceMm: { type: number }
        Segment: { $ref: '#/components/schemas/Segment' }
        Gap: { type: boolean, description: The colon is collapsed or was not scanned here }
    FindingFile:
      type: object
      description: The .json file of a candidate, or of a reader's measurement
      required: [FormatVersion, HeightMap, Calipers, Body, Camera]
      properties:
        FormatVersion: { type: integer, const: 1 }
        HeightMap: { $ref: '#/components/schemas/HeightMap' }
        Calipers:
          type: object
          required: [Diameter, Height, Width]
          properties:
            Diameter: { $ref: '#/components/schemas/Caliper' }
            Height: { $ref: '#/components/schemas/Caliper' }
            Width: { $ref: '#/components/schemas/Caliper' }
        Body:
          type: object
          required: [Size, Origin, Spacing, Shares]
          properties:
            Size: { $ref: '#/components/schemas/Triple' }
            Origin: { $ref: '#/components/schemas/Point' }
            Spacing: { $ref: '#/components/schemas/Triple' }
            Shares: { type: string, contentEncoding: base64, description: "The lesion's volume fraction in each voxel, from 0 to 255" }
        Camera:
          type: object
          required: [Position, Up]
          properties:
            Position: { $ref: '#/components/schemas/Point' }
            Up: { $ref: '#/components/schemas/Triple' }
    Caliper:
      type: object
      required: [Mm, From, To]
      properties:
        Mm: { type: number }
        From: { $ref: '#/components/schemas/Point' }
        To: { $ref: '#/components/schemas/Point' }
    HeightMap:
      type: object
      description: Tip and Necks are (u, v, height) in mm from the map's centre
      required: [Origin, U, V, Normal, SideMm, Pixels, HeightsMm, Tip, Necks]
      properties:
        Origin: { $ref: '#/components/schemas/Point' }
        U: { $ref: '#/components/schemas/Triple' }
        V: { $ref: '#/components/schemas/Triple' }
        Normal: { $ref: '#/components/schemas/Triple' }
        SideMm: { type: number }
        Pixels: { type: integer, description: Along each side }
        HeightsMm: { type: array, items: { type: number } }
        Tip: { $ref: '#/components/schemas/Triple' }
        Necks: { type: array, items: { $ref: '#/components/schemas/Triple' } }

    # The worklist; see rest.md.
    Worklist:
      type: object
      required: [Total, Offset, Limit, Loading, Fault, PauseReason, Queue, Backfill, Studies]
      properties:
        Total: { type: integer }
        Offset: { type: integer }
        Limit: { type: integer }
        Loading: { type: boolean }
        Fault: { type: [string, 'null'] }
        PauseReason: { type: [string, 'null'], description: Why this node cannot store results now }
        Queue: { type: object, required: [Waiting, Running], properties: { Waiting: { type: integer }, Running: { type: integer } } }
        Backfill: { $ref: '#/components/schemas/Backfill' }
        Studies: { type: array, items: { $ref: '#/components/schemas/Row' } }
    Row:
      type: object
      required: [ID, StudyInstanceUID, PatientName, PatientDisplayName, PatientID, PatientBirthDate, PatientSex, StudyDate, StudyTime,
                 StudyDescription, AccessionNumber, Status, Reason, Progress, Settled, Outdated, Marks, Findings, LargestDiameterMm, LargestFindingMm,
                 Warnings, ResultId, Digest, Review]
      properties:
        ID: { $ref: '#/components/schemas/OrthancId' }
        StudyInstanceUID: { type: string }
        PatientName: { type: string }
        PatientDisplayName: { type: string, description: 'PatientName formatted for display; empty if there is none' }
        PatientID: { type: string }
        PatientBirthDate: { type: string }
        PatientSex: { type: string }
        StudyDate: { type: string }
        StudyTime: { type: string }
        StudyDescription: { type: string }
        AccessionNumber: { type: string }
        Status: { $ref: '#/components/schemas/Status' }
        Reason: { type: [string, 'null'] }
        Progress: { type: [object, 'null'], required: [Fraction, Stage], properties: { Fraction: { type: number }, Stage: { type: string } } }
        Settled: { type: boolean }
        Outdated: { type: boolean }
        Marks: { type: [integer, 'null'] }
        Findings: { type: [integer, 'null'], description: Accepted lesions and undecided marks }
        LargestDiameterMm: { type: [number, 'null'] }
        LargestFindingMm: { type: [number, 'null'], description: 'Of the findings, as corrected' }
        Warnings: { $ref: '#/components/schemas/Warnings' }
        ResultId: { type: [string, 'null'] }
        Digest: { type: [string, 'null'] }
        Delivery: { $ref: '#/components/schemas/DeliveryState', description: 'Of a signed study, if a destination is configured' }
        Review:
          type: object
          required: [State, Category, MarksHidden]
          properties:
            State: { $ref: '#/components/schemas/ReviewState' }
            Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
            MarksHidden: { type: boolean }
    Backfill:
      type: object
      required: [State, Total, Examined, Queued, StoreReports, Outdated]
      properties:
        State: { type: string, enum: [Idle, Running, Paused, Done] }
        Total: { type: integer }
        Examined: { type: integer }
        Queued: { type: integer }
        StoreReports: { type: boolean }
        Outdated: { type: boolean }
    BackfillOptions:
      type: object
      properties:
        StoreReports: { type: boolean, default: false, description: Store a Colon CAD SR in each study }
        Outdated: { type: boolean, default: false, description: Also redo outdated results }
    LabelImport:
      type: object
      required: [Imported, Skipped]
      properties:
        Imported: { type: integer }
        Skipped: { type: array, items: { type: string }, description: The reason for each skipped row }

    # The review; see review-api.md.
    Review:
      type: object
      required: [Revision, State, MarksHidden, Lesions, Priors, Suggestion, Category, Recommendation, Technique, Limitations,
                 Report, ProposedSegments, Choices, Sections, Text, Blockers, Signatures, Changes, Conflicts,
                 User, NeedsAmendmentReason, Preliminary, Bookmarks, Snapshots, CenterlineCorrections, Coverage, SignedLesions, Colonoscopy]
      properties:
        Revision: { type: string }
        State: { $ref: '#/components/schemas/ReviewState' }
        MarksHidden: { type: boolean }
        Lesions: { type: array, items: { $ref: '#/components/schemas/Lesion' } }
        Added: { type: string, description: 'In the response to Add, the Id of the lesion' }
        UndoToken: { type: string, description: 'In the response to an action that changed lesions, resolved a conflict or revealed the marks, the Token for Undo' }
        Priors: { type: array, items: { $ref: '#/components/schemas/PriorStudy' } }
        ExcludedPriors:
          type: array
          description: Earlier studies with the same PatientID that have findings, and are not in Priors
          items:
            type: object
            required: [Study, StudyDate, Reason]
            properties:
              Study: { type: string }
              StudyDate: { type: string }
              Reason: { type: string, enum: [OtherPatientData, Unsigned, Unauthorized], description: 'For Unauthorized, Study and StudyDate are empty' }
        Suggestion:
          type: object
          required: [Category, Reason]
          properties:
            Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
            Reason: { type: string }
        Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
        Recommendation: { type: string }
        Technique: { type: string }
        Limitations: { type: array, items: { type: string } }
        Report: { $ref: '#/components/schemas/ReportFields' }
        ProposedSegments: { $ref: '#/components/schemas/SegmentGrades' }
        Choices:
          type: object
          required: [Category, Extracolonic]
          properties:
            Category:
              type: array
              items:
                type: object
                required: [Name, Meaning, Recommendation]
                properties: { Name: { $ref: '#/components/schemas/Category' }, Meaning: { type: string }, Recommendation: { type: string } }
            Extracolonic:
              type: array
              items:
                type: object
                required: [Name, Meaning]
                properties: { Name: { $ref: '#/components/schemas/ExtracolonicCategory' }, Meaning: { type: string } }
        Sections:
          type: array
          items: { type: object, required: [Title, Text], properties: { Title: { type: string }, Text: { type: string }, Key: { type: string, description: 'The English title, if Title is translated' } } }
        Text: { type: string }
        Blockers: { $ref: '#/components/schemas/Warnings' }
        Signatures: { type: array, items: { $ref: '#/components/schemas/Signature' } }
        Changes: { type: array, items: { $ref: '#/components/schemas/ReviewChange' } }
        Conflicts: { type: array, items: { $ref: '#/components/schemas/ReviewConflict' } }
        User:
          type: object
          required: [Login, Role]
          properties: { Login: { type: [string, 'null'] }, Role: { type: string, enum: [Signer, Supervised, Reader] } }
        NeedsAmendmentReason: { type: boolean }
        Preliminary:
          description: The signing of a supervised reader, while it awaits a countersignature
          anyOf:
            - { type: 'null' }
            - type: object
              required: [Signer, Login, Time, AmendmentReason]
              properties:
                Signer: { type: string }
                Login: { type: [string, 'null'] }
                Time: { type: string, format: date-time }
                AmendmentReason: { type: [string, 'null'] }
        Bookmarks: { type: array, items: { $ref: '#/components/schemas/Annotation' } }
        Snapshots: { type: array, items: { $ref: '#/components/schemas/Snapshot' } }
        CenterlineCorrections: { type: array, items: { $ref: '#/components/schemas/CenterlineCorrection' } }
        Coverage: { type: array, items: { $ref: '#/components/schemas/Coverage' } }
        AddedAnnotation: { type: string, description: 'In the response to an action that added an annotation, its Id' }
        SignedLesions: { type: array, items: { $ref: '#/components/schemas/SignedLesion' } }
        Colonoscopy: { anyOf: [{ $ref: '#/components/schemas/Colonoscopy' }, { type: 'null' }] }
    Camera:
      type: object
      required: [Position, Direction, Up]
      properties: { Position: { $ref: '#/components/schemas/Point' }, Direction: { $ref: '#/components/schemas/Triple' }, Up: { $ref: '#/components/schemas/Triple' } }
    Annotation:
      description: A bookmark
      type: object
      required: [Id, Series, Position, Point, Text, Camera]
      properties:
        Id: { type: string }
        Series: { type: [integer, 'null'], description: An index of the result's Series }
        Position: { $ref: '#/components/schemas/Position' }
        Point: { $ref: '#/components/schemas/Point' }
        Text: { type: string }
        Camera: { anyOf: [{ $ref: '#/components/schemas/Camera' }, { type: 'null' }] }
    Snapshot:
      type: object
      required: [Id, Series, Position, Point, Text, Camera, File, Width, Height]
      properties:
        Id: { type: string }
        Series: { type: [integer, 'null'] }
        Position: { $ref: '#/components/schemas/Position' }
        Point: { $ref: '#/components/schemas/Point' }
        Text: { type: string }
        Camera: { anyOf: [{ $ref: '#/components/schemas/Camera' }, { type: 'null' }] }
        File: { type: string, description: The path of the image from the study }
        Width: { type: integer }
        Height: { type: integer }
    CenterlineCorrection:
      type: object
      required: [Id, Series, Position, Point, Kind, Segment]
      properties:
        Id: { type: string }
        Series: { type: [integer, 'null'] }
        Position: { $ref: '#/components/schemas/Position' }
        Point: { $ref: '#/components/schemas/Point' }
        Kind: { $ref: '#/components/schemas/CorrectionKind' }
        Segment: { anyOf: [{ $ref: '#/components/schemas/Segment' }, { type: 'null' }] }
    Coverage:
      description: The displayed part of a series' current wall
      type: object
      required: [Series, Position, Percent, Wall, SampleCount, Seen]
      properties:
        Series: { type: integer }
        Position: { $ref: '#/components/schemas/Position' }
        Percent: { type: number, description: 'By area, rounded down to 0.1' }
        Wall: { type: string, description: The first 16 hexadecimal digits of the SHA-256 digest of wall.bin }
        SampleCount: { type: integer }
        Seen: { type: string, description: 'Base64 of one bit for each sample, least significant first' }
    SignedLesion:
      type: object
      required: [Uid, Name, DiameterMm, Segment]
      properties: { Uid: { type: string }, Name: { type: string }, DiameterMm: { type: number }, Segment: { $ref: '#/components/schemas/Segment' } }
    Colonoscopy:
      type: object
      required: [Date, Findings]
      properties:
        Date: { type: string, pattern: '^[0-9]{8}$' }
        Findings: { type: array, items: { $ref: '#/components/schemas/ColonoscopyFinding' } }
    ColonoscopyFinding:
      type: object
      required: [Lesion, Found, DiameterMm, Histology, Segment]
      properties:
        Lesion: { type: [string, 'null'], description: 'A Uid in SignedLesions, or null for a lesion that the report missed' }
        Found: { type: boolean }
        DiameterMm: { type: [number, 'null'] }
        Histology: { $ref: '#/components/schemas/Histology' }
        Segment: { $ref: '#/components/schemas/Segment' }
    AuditTrail: { type: object, required: [Events], properties: { Events: { type: array, items: { $ref: '#/components/schemas/AuditEvent' } } } }
    AuditEvent:
      type: object
      required: [Id, Time, Login, Action, Details]
      properties:
        Id: { type: string }
        Time: { type: string, format: date-time }
        Login: { type: [string, 'null'] }
        Action: { type: string, description: 'The name of an action, or Submit, Send, ImportSignature or ImportLabels' }
        Details: { type: [string, 'null'], description: Null if the event concerns a series that has left for another patient }
    Outcomes:
      type: object
      required: [Total, Periods, Readers, Excluded, FollowUp]
      properties:
        Total: { $ref: '#/components/schemas/OutcomeGroup' }
        Periods: { type: array, items: { $ref: '#/components/schemas/OutcomeGroup' } }
        Readers: { type: array, items: { $ref: '#/components/schemas/OutcomeGroup' } }
        Excluded: { type: integer, description: 'Studies whose review is a conflict, or cannot be read' }
        FollowUp: { type: array, items: { $ref: '#/components/schemas/FollowUp' } }
    OutcomeGroup:
      type: object
      required: [Name, Studies, Categories, Referred, Colonoscopies, Confirmed, NotConfirmed, Missed, AcceptedMarks, RejectedMarks,
                 ReferralPercent, InadequatePercent, PpvPercent]
      properties:
        Name: { type: string }
        Studies: { type: integer }
        Categories: { type: object, additionalProperties: { type: integer }, description: The number of studies in each Category }
        Referred: { type: integer }
        Colonoscopies: { type: integer }
        Confirmed: { type: integer }
        NotConfirmed: { type: integer }
        Missed: { type: integer }
        AcceptedMarks: { type: integer }
        RejectedMarks: { type: integer }
        ReferralPercent: { type: [number, 'null'] }
        InadequatePercent: { type: [number, 'null'] }
        PpvPercent: { type: [number, 'null'] }
    FollowUp:
      type: object
      required: [Study, PatientDisplayName, PatientID, StudyDate, Category, DueDate, Overdue]
      properties:
        Study: { $ref: '#/components/schemas/OrthancId' }
        PatientDisplayName: { type: string }
        PatientID: { type: string }
        StudyDate: { type: string }
        Category: { $ref: '#/components/schemas/Category' }
        DueDate: { type: string }
        Overdue: { type: boolean }
    ChangeStamp: { type: object, required: [Stamp], properties: { Stamp: { type: string } } }
    ReportFields:
      type: object
      required: [Indication, Technique, Comment, Recommendation, Category, CategoryReason, Extracolonic]
      properties:
        Indication: { type: string }
        Technique: { type: string }
        Comment: { type: string }
        Recommendation: { type: string }
        Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
        CategoryReason: { type: string }
        Extracolonic: { $ref: '#/components/schemas/ExtracolonicCategory' }
        Segments: { $ref: '#/components/schemas/SegmentGrades' }
        ExtracolonicFindings: { type: array, items: { $ref: '#/components/schemas/ExtracolonicFinding' } }
    SegmentGrades:
      description: By the name of the segment. EditReport changes only the grades that it names, and null resets one
      type: object
      additionalProperties: { $ref: '#/components/schemas/Grades' }
    Grades:
      type: object
      properties:
        Preparation: { enum: [Adequate, Limited, Inadequate, null] }
        Tagging: { enum: [Adequate, Limited, Inadequate, None, null] }
        Distension: { enum: [Adequate, Limited, Inadequate, null] }
        Diverticulosis: { enum: [None, Mild, Moderate, Severe, null] }
    ExtracolonicFinding:
      type: object
      required: [Description]
      properties:
        Description: { type: string }
        SizeMm: { type: [number, 'null'] }
        Snapshot: { type: [string, 'null'], description: The Id of the snapshot that is its key image }
        Recommendation: { type: string }
    Phrases: { type: object, additionalProperties: { type: array, items: { type: string } }, description: By the name of the text }
    DeliveryState: { type: string, enum: [NotQueued, Delivered, Pending, Retrying, Rejected, Unreadable] }
    Delivery:
      type: object
      required: [Destination, State, Attempts, LastAttempt, Error]
      properties:
        Destination: { type: string }
        State: { $ref: '#/components/schemas/DeliveryState' }
        Attempts: { type: integer, description: Since the report was queued }
        LastAttempt: { type: [string, 'null'], format: date-time }
        Error: { type: [string, 'null'], description: Of the last attempt }
    ReviewConflict:
      description: Another review of some of the study's images, which a reader must combine or dismiss
      type: object
      required: [Id, OtherPatient, Signed, Content]
      properties:
        Id: { type: string }
        OtherPatient: { type: boolean, description: It covers images that were moved from or to another patient }
        Signed: { type: boolean }
        Content:
          description: Null if OtherPatient is true
          anyOf:
            - { type: 'null' }
            - type: object
              required: [Accepted, Signatures, Report]
              properties:
                Accepted:
                  type: array
                  items:
                    type: object
                    required: [DiameterMm, Segment]
                    properties: { DiameterMm: { type: [number, 'null'] }, Segment: { $ref: '#/components/schemas/Segment' } }
                Signatures: { type: array, items: { $ref: '#/components/schemas/Signature' } }
                Report: { $ref: '#/components/schemas/ReportFields' }
    Signature:
      type: object
      required: [Id, Signer, Time, Category]
      properties:
        Id: { type: string }
        Signer: { type: string }
        Time: { type: string, format: date-time }
        Category: { $ref: '#/components/schemas/Category' }
        SeriesInstanceUID: { type: string, description: Of the signed SR }
        SOPInstanceUID: { type: string, description: Of the signed SR }
        Login: { type: string, description: Of the signer }
        Site: { type: string, description: The Name of the Orthanc in which it was signed }
        AmendmentReason: { type: string }
        Drafter: { type: string, description: The supervised reader whose report it countersigns }
        DrafterLogin: { type: string }
        Imported: { type: boolean, description: 'It came in an SR from another site, so this archive has not verified Login' }
        Digests: { type: object, additionalProperties: { type: string }, description: Opaque digests of what was signed }
    PriorStudy:
      type: object
      required: [Study, StudyDate, Category, Lesions]
      properties:
        Study: { $ref: '#/components/schemas/OrthancId' }
        StudyDate: { type: string }
        Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
        Lesions: { type: array, items: { $ref: '#/components/schemas/Lesion' } }
    PriorPairing:
      type: object
      required: [Id, StudyDate, DiameterMm, VolumeMm3, DiameterChangeMm, VolumeChangePercent, Grown]
      properties:
        Id: { type: string }
        StudyDate: { type: string }
        DiameterMm: { type: number }
        VolumeMm3: { type: [number, 'null'] }
        DiameterChangeMm: { type: number }
        VolumeChangePercent: { type: [number, 'null'] }
        Grown: { type: boolean }
    Lesion:
      type: object
      required: [Id, Number, Marked, Added, Decision, Reason, Score, DiameterMm, CountsAsMm, Morphology, Segment, Corrected, HeightMm,
                 VolumeMm3, MeanHu, DistanceFromAnusMm, RemeasuredDiameterMm, SuggestedJoin, Prior, Pairings, UnavailablePriors, Sightings,
                 Confidence, Benign, Flexure]
      properties:
        Id: { type: string }
        Uid: { type: [string, 'null'], description: Present once a reader has changed the lesion. It stays when Join changes the Id }
        Number: { type: [integer, 'null'], description: Null for an unmarked candidate that no reader has changed }
        Marked: { type: boolean }
        Added: { type: boolean }
        Decision: { anyOf: [{ $ref: '#/components/schemas/Decision' }, { type: 'null' }] }
        Reason: { anyOf: [{ $ref: '#/components/schemas/RejectionReason' }, { type: 'null' }] }
        Score: { type: [number, 'null'] }
        DiameterMm: { type: number }
        Morphology: { anyOf: [{ $ref: '#/components/schemas/Morphology' }, { type: 'null' }] }
        Segment: { $ref: '#/components/schemas/Segment' }
        Confidence: { anyOf: [{ $ref: '#/components/schemas/Confidence' }, { type: 'null' }] }
        Benign: { anyOf: [{ $ref: '#/components/schemas/BenignFinding' }, { type: 'null' }] }
        Flexure: { anyOf: [{ $ref: '#/components/schemas/Flexure' }, { type: 'null' }] }
        DecidedBy: { type: object, required: [Login, Time], properties: { Login: { type: [string, 'null'] }, Time: { type: string, format: date-time } } }
        CountsAsMm: { type: [integer, 'null'], description: The C-RADS size limit that DiameterMm reaches only by rounding }
        Corrected: { type: array, items: { $ref: '#/components/schemas/CorrectableField' } }
        Corrections: { anyOf: [{ $ref: '#/components/schemas/Corrections' }, { type: 'null' }] }
        HeightMm: { type: [number, 'null'] }
        VolumeMm3: { type: [number, 'null'] }
        MeanHu: { type: [number, 'null'] }
        DistanceFromAnusMm: { type: [number, 'null'] }
        RemeasuredDiameterMm: { type: [number, 'null'], description: 'The size by the current analysis, if the reader accepted another' }
        SuggestedJoin: { type: [string, 'null'] }
        Prior: { anyOf: [{ $ref: '#/components/schemas/PriorPairing' }, { type: 'null' }] }
        Pairings: { type: array, items: { $ref: '#/components/schemas/PriorPairing' } }
        UnavailablePriors:
          type: array
          description: Paired lesions that Priors no longer has, with their values at the time of pairing
          items:
            type: object
            required: [Id, StudyDate, DiameterMm, VolumeMm3]
            properties: { Id: { type: string }, StudyDate: { type: string }, DiameterMm: { type: number }, VolumeMm3: { type: [number, 'null'] } }
        Sightings: { type: array, items: { $ref: '#/components/schemas/Observation' } }
    Corrections:
      type: object
      description: Values that replace the measured ones. Null stands for the measured value
      properties:
        DiameterMm: { type: [number, 'null'] }
        Morphology: { anyOf: [{ $ref: '#/components/schemas/Morphology' }, { type: 'null' }] }
        Segment: { anyOf: [{ $ref: '#/components/schemas/Segment' }, { type: 'null' }] }
        Confidence: { anyOf: [{ $ref: '#/components/schemas/Confidence' }, { type: 'null' }] }
        Benign: { anyOf: [{ $ref: '#/components/schemas/BenignFinding' }, { type: 'null' }] }
        Flexure: { anyOf: [{ $ref: '#/components/schemas/Flexure' }, { type: 'null' }] }
    Observation:
      type: object
      description: A lesion in one series. A Candidate's members that were not measured are null or absent
      required: [Id, Series, SeriesInstanceUID, Position, Origin, Files, Marked, Center, DiameterMm]
      properties:
        Id: { type: string }
        Series: { type: [integer, 'null'], description: An index of the result's Series }
        SeriesInstanceUID: { type: string }
        PixelChecksum: { type: [string, 'null'] }
        Position: { $ref: '#/components/schemas/Position' }
        Origin: { $ref: '#/components/schemas/ObservationOrigin' }
        ReaderId: { type: [string, 'null'], description: Identifies an observation that a reader added }
        Point: { anyOf: [{ $ref: '#/components/schemas/Point' }, { type: 'null' }] }
        Files: { type: [string, 'null'] }
        Marked: { type: boolean }
        Score: { type: [number, 'null'] }
        Center: { $ref: '#/components/schemas/Point' }
        SOPInstanceUID: { type: string }
        Frame: { type: [integer, 'null'] }
        Row: { type: number }
        Column: { type: number }
        DiameterMm: { type: number }
        HeightMm: { type: [number, 'null'] }
        WidthMm: { type: [number, 'null'] }
        MinWidthMm: { type: [number, 'null'] }
        MaxWidthMm: { type: [number, 'null'] }
        CutOff: { type: [boolean, 'null'] }
        Calipers: { anyOf: [{ $ref: '#/components/schemas/Calipers' }, { type: 'null' }] }
        VolumeMm3: { type: [number, 'null'] }
        MeanHu: { type: [number, 'null'] }
        Morphology: { anyOf: [{ $ref: '#/components/schemas/Morphology' }, { type: 'null' }] }
        Segment: { anyOf: [{ $ref: '#/components/schemas/Segment' }, { type: 'null' }] }
        DistanceFromAnusMm: { type: [number, 'null'] }
        Lesion: { type: integer }
        Match: { type: [string, 'null'] }
    Action:
      description: A ReviewAction, with the Revision of the view that the reader saw
      allOf:
        - { $ref: '#/components/schemas/ReviewAction' }
        - { type: object, required: [Revision], properties: { Revision: { type: string } } }
    ReviewAction:
      oneOf:
        - allOf:
            - { $ref: '#/components/schemas/LesionAction' }
            - { type: object, required: [Lesion], properties: { Lesion: { type: string } } }
        - type: object
          required: [Action, Conflict, Resolution]
          properties:
            Action: { type: string, const: ResolveConflict }
            Conflict: { type: string }
            Resolution: { type: string, enum: [Combine, Dismiss] }
        - { $ref: '#/components/schemas/AddAction' }
        - { $ref: '#/components/schemas/AnnotationAction' }
        - type: object
          required: [Action, Colonoscopy]
          properties:
            Action: { type: string, const: RecordColonoscopy }
            Colonoscopy: { anyOf: [{ $ref: '#/components/schemas/Colonoscopy' }, { type: 'null' }] }
        - { $ref: '#/components/schemas/EditReportAction' }
        - { type: object, required: [Action], properties: { Action: { type: string, const: RevealMarks } } }
        - { type: object, required: [Action, Token], properties: { Action: { type: string, const: Undo }, Token: { type: string } } }
        - type: object
          required: [Action, Signer, WholeColonRead]
          properties:
            Action: { type: string, const: Sign }
            Signer: { type: string }
            WholeColonRead: { type: boolean, description: Must be true }
            EncapsulatedPdf: { type: boolean }
            AmendmentReason: { type: string, description: Required if the view has NeedsAmendmentReason }
    AnnotationAction:
      oneOf:
        - type: object
          required: [Action, Series, Point]
          properties:
            Action: { type: string, const: AddBookmark }
            Series: { type: integer }
            Point: { $ref: '#/components/schemas/Point' }
            Text: { type: string, maxLength: 500 }
            Camera: { anyOf: [{ $ref: '#/components/schemas/Camera' }, { type: 'null' }] }
        - type: object
          required: [Action, Series, Point, Image]
          properties:
            Action: { type: string, const: AddSnapshot }
            Series: { type: integer }
            Point: { $ref: '#/components/schemas/Point' }
            Text: { type: string, maxLength: 500 }
            Camera: { anyOf: [{ $ref: '#/components/schemas/Camera' }, { type: 'null' }] }
            Image: { type: string, description: 'Base64 of a JPEG of at most 80 KiB, and 1024 pixels a side' }
        - type: object
          required: [Action, Series, Point, Kind]
          properties:
            Action: { type: string, const: AddCenterlineCorrection }
            Series: { type: integer }
            Point: { $ref: '#/components/schemas/Point' }
            Kind: { $ref: '#/components/schemas/CorrectionKind' }
            Segment: { anyOf: [{ $ref: '#/components/schemas/Segment' }, { type: 'null' }] }
        - type: object
          required: [Action, Series, Wall, SampleCount, Seen]
          properties:
            Action: { type: string, const: AddCoverage }
            Series: { type: integer }
            Wall: { type: string }
            SampleCount: { type: integer, minimum: 1, maximum: 400000 }
            Seen: { type: string }
        - type: object
          required: [Action, Annotation, Text]
          properties: { Action: { type: string, const: EditAnnotation }, Annotation: { type: string }, Text: { type: string } }
        - type: object
          required: [Action, Annotation]
          properties: { Action: { type: string, const: RemoveAnnotation }, Annotation: { type: string } }
    LesionAction:
      description: An action on one lesion, which ReviewAction names in Lesion
      oneOf:
        - { type: object, required: [Action], properties: { Action: { type: string, enum: [Accept, Reset, Split, Remove] } } }
        - type: object
          required: [Action, Reason]
          properties: { Action: { type: string, const: Reject }, Reason: { $ref: '#/components/schemas/RejectionReason' } }
        - allOf:
            - { $ref: '#/components/schemas/Corrections' }
            - { type: object, required: [Action], properties: { Action: { type: string, const: Correct } } }
        - type: object
          required: [Action, Other]
          properties: { Action: { type: string, enum: [Join, Distinguish] }, Other: { type: string } }
        - type: object
          required: [Action, Prior]
          properties: { Action: { type: string, const: Pair }, Prior: { type: [string, 'null'] } }
        - type: object
          required: [Action, Prior]
          properties: { Action: { type: string, const: Unpair }, Prior: { type: string } }
    MeasureRequest:
      type: object
      required: [Series, Point]
      properties: { Series: { type: integer }, Point: { $ref: '#/components/schemas/Point' } }
    Measurement:
      type: object
      description: The members other than Lesion are those of an Observation
      required: [Lesion, Center, DiameterMm, Morphology, Segment, Calipers, CutOff]
      properties:
        Lesion: { type: [string, 'null'], description: "The Id of the review's lesion at the point, if there is one" }
        Center: { $ref: '#/components/schemas/Point' }
        DiameterMm: { type: number }
        Morphology: { anyOf: [{ $ref: '#/components/schemas/Morphology' }, { type: 'null' }] }
        Segment: { anyOf: [{ $ref: '#/components/schemas/Segment' }, { type: 'null' }] }
        Calipers: { anyOf: [{ $ref: '#/components/schemas/Calipers' }, { type: 'null' }] }
        CutOff: { type: [boolean, 'null'] }
        HeightMm: &optionalNumber { type: [number, 'null'] }
        WidthMm: *optionalNumber
        MinWidthMm: *optionalNumber
        MaxWidthMm: *optionalNumber
        VolumeMm3: *optionalNumber
        MeanHu: *optionalNumber
        DistanceFromAnusMm: *optionalNumber
        Score: *optionalNumber
    AddAction:
      description: It needs Series and Point, or DiameterMm, or all three
      allOf:
        - { $ref: '#/components/schemas/Corrections' }
        - type: object
          required: [Action]
          properties: { Action: { type: string, const: Add }, Series: { type: integer }, Point: { $ref: '#/components/schemas/Point' } }
    EditReportAction:
      type: object
      required: [Action]
      properties:
        Action: { type: string, const: EditReport }
        Indication: { type: string }
        Technique: { type: string }
        Comment: { type: string }
        Recommendation: { type: string }
        Category: { anyOf: [{ $ref: '#/components/schemas/Category' }, { type: 'null' }] }
        CategoryReason: { type: string }
        Extracolonic: { $ref: '#/components/schemas/ExtracolonicCategory' }
        Segments: { $ref: '#/components/schemas/SegmentGrades' }
        ExtracolonicFindings: { type: array, items: { $ref: '#/components/schemas/ExtracolonicFinding' } }
